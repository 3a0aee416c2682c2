/**
 * GitHub never retries a delivery, but it lists every attempt with its payload. Reading that list as the
 * App recovers from an outage, and serves a machine that GitHub cannot reach at all.
 */
import { eq, inArray } from "drizzle-orm";
import { deliveries, marks } from "#db/schema.ts";
import type { Env } from "#lib/config/env.ts";
import { ifMissing } from "#lib/github/client.ts";
import type { Docket } from "#lib/runtime.ts";
import { storeDelivery } from "./store.ts";

type Listed = { id: number | bigint; guid: string; event: string };

const name = "deliveries-checked";
/** A delivery can appear in the list some minutes after it was made. */
const overlapMs = 10 * 60_000;
const maxAtOnce = 100;

export const isPolling = (env: Env) => env.DOCKET_WEBHOOKS === "poll";

export async function pollDeliveries(docket: Docket): Promise<void> {
  if (isPolling(docket.env)) await recoverMissedDeliveries(docket);
}

export async function recoverMissedDeliveries(docket: Docket): Promise<void> {
  const { db, env } = docket;
  if (!env.GITHUB_APP_ID) return;
  const startedAt = new Date();
  await db.insert(marks).values({ name, at: startedAt }).onConflictDoNothing();
  const [mark] = await db.select().from(marks).where(eq(marks.name, name));

  const missed = await missedSince(docket, (mark?.at ?? startedAt).getTime() - overlapMs);
  for (const delivery of missed.slice(0, maxAtOnce)) await fetchAndStore(docket, delivery);
  if (missed.length > 0) await docket.wake({ name: "deliveries" });
  // The mark stays put until all of them are stored.
  if (missed.length <= maxAtOnce) await db.update(marks).set({ at: startedAt }).where(eq(marks.name, name));
}

/** Oldest first. */
async function missedSince({ db, github }: Docket, since: number): Promise<Listed[]> {
  const missed = new Map<string, Listed>();
  const pages = github.octokit().paginate.iterator("GET /app/hook/deliveries", { per_page: 100 });
  for await (const { data } of pages) {
    const recent = data.filter(({ delivered_at }) => Date.parse(delivered_at) >= since);
    const guids = recent.map(({ guid }) => guid);
    const stored = await db
      .select({ guid: deliveries.guid })
      .from(deliveries)
      .where(inArray(deliveries.guid, guids));
    for (const delivery of recent) missed.set(delivery.guid, delivery);
    for (const { guid } of stored) missed.delete(guid);
    if (recent.length < data.length) break;
  }
  return [...missed.values()].reverse();
}

async function fetchAndStore({ db, github }: Docket, { id, guid, event }: Listed): Promise<void> {
  const answer = await github.octokit().request(`GET /app/hook/deliveries/${id}`).catch(ifMissing);
  const payload: unknown = answer?.data.request.payload;
  // Octokit reads a number past 2^53 as a bigint, which JSON.stringify refuses.
  const json = JSON.stringify(payload ?? {}, (_, value) =>
    typeof value === "bigint" ? Number(value) : value,
  );
  const lost = !payload && { dueAt: null, outcome: "Failed: GitHub no longer has its payload." };
  await storeDelivery(db, { guid, event, body: Buffer.from(json), ...lost }, payload);
}
