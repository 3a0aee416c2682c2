/** Tells the maintainers' Slack or Discord channel what has begun to wait for them. */
import { and, asc, eq, isNotNull, isNull, sql } from "drizzle-orm";
import { cases, repositories } from "#db/schema.ts";
import { chatMessage } from "#lib/messages/chat.ts";
import type { Docket } from "#lib/runtime.ts";
import { isPublic } from "#lib/views/board.ts";
import { inItsRepository } from "#lib/views/case-list.ts";
import { summarize } from "#lib/views/summary.ts";

const currentNeed = sql`${cases.need} || ':' || ${cases.needId}`;

/** Each need is claimed before it is sent, so runs that overlap tell of it once. A refused message is sent again. */
export async function announceNeeds({ db, env }: Docket): Promise<void> {
  const { DOCKET_NOTIFY_URL: url, DOCKET_URL: site } = env.variables;
  if (!url) return;
  if (!URL.canParse(url))
    throw new Error("DOCKET_NOTIFY_URL is not an address. Paste the webhook's whole URL.");
  const claimed = await db
    .update(cases)
    .set({ announced: currentNeed })
    .from(repositories)
    .where(
      and(
        inItsRepository,
        eq(repositories.removed, false),
        isNull(repositories.pausedBy),
        isNotNull(cases.need),
        sql`${cases.announced} is distinct from ${currentNeed}`,
      ),
    )
    .returning({ id: cases.id });
  if (claimed.length === 0) return;

  const isClaimed = sql`${cases.id} = any(${sql.param(claimed.map(({ id }) => id))})`;
  try {
    const rows = await db
      .select({ row: cases, repository: repositories, isPublic: sql<boolean>`${isPublic}` })
      .from(cases)
      .innerJoin(repositories, inItsRepository)
      .where(isClaimed)
      .orderBy(asc(cases.id))
      .limit(10);
    // A channel has readers who are not maintainers, so it gets only the titles that the board shows.
    const waiting = rows.map(({ row, repository, isPublic }) => ({
      ...summarize({ ...row, title: isPublic ? row.title : "" }, repository),
      need: row.need,
    }));
    await post(url, chatMessage(url, { waiting, total: claimed.length, site }));
  } catch (error) {
    await db.update(cases).set({ announced: null }).where(isClaimed);
    throw error;
  }
}

/** The address is a secret, so no error repeats it. */
async function post(url: string, message: object): Promise<void> {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(message),
    signal: AbortSignal.timeout(10_000),
  }).catch(() => undefined);
  await response?.body?.cancel();
  if (!response?.ok)
    throw new Error(
      `The webhook in DOCKET_NOTIFY_URL ${response ? `answered ${response.status}` : "gave no answer"}.`,
    );
}
