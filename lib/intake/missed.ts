/** GitHub never retries a delivery by itself. Asking for its list costs no installation's rate limit. */
import { eq, inArray } from "drizzle-orm";
import { deliveries, marks } from "#db/schema.ts";
import type { Docket } from "#lib/runtime.ts";

const name = "deliveries-checked";
/** A delivery can appear in the list some minutes after it was made. */
const overlapMs = 10 * 60_000;
const maxAttempts = 5;
const maxAtOnce = 100;

export async function recoverMissedDeliveries({ db, env, github }: Docket): Promise<void> {
  if (!env.GITHUB_APP_ID) return;
  const startedAt = new Date();
  await db.insert(marks).values({ name, at: startedAt }).onConflictDoNothing();
  const [mark] = await db.select().from(marks).where(eq(marks.name, name));
  const since = (mark?.at ?? startedAt).getTime() - overlapMs;

  const octokit = github.octokit();
  const missed = new Map<string, (number | bigint)[]>();
  for await (const { data } of octokit.paginate.iterator("GET /app/hook/deliveries", { per_page: 100 })) {
    const recent = data.filter(({ delivered_at }) => Date.parse(delivered_at) >= since);
    const guids = recent.map(({ guid }) => guid);
    const stored = await db
      .select({ guid: deliveries.guid })
      .from(deliveries)
      .where(inArray(deliveries.guid, guids));
    for (const { guid, id } of recent) {
      if (!stored.some((row) => row.guid === guid)) missed.set(guid, [...(missed.get(guid) ?? []), id]);
    }
    if (recent.length < data.length) break;
  }

  const due = [...missed.values()].filter((attempts) => attempts.length < maxAttempts).reverse();
  for (const [id] of due.slice(0, maxAtOnce)) {
    await octokit.request(`POST /app/hook/deliveries/${id}/attempts`);
  }
  // The mark stays put until all of them have arrived.
  if (due.length === 0) await db.update(marks).set({ at: startedAt }).where(eq(marks.name, name));
}
