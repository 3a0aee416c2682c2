/** Work that failed waits out a back-off. These end the wait, and each says if it acted. */
import { and, eq, gt, isNull, or, sql } from "drizzle-orm";
import { cases, deliveries } from "#db/schema.ts";
import type { Store } from "./audited.ts";

export async function retryNow({ db, wake }: Store, caseId: number): Promise<boolean> {
  const [waiting] = await db
    .update(cases)
    .set({ dueAt: sql`now()` })
    .where(and(eq(cases.id, caseId), gt(cases.failures, 0), gt(cases.dueAt, sql`now()`)))
    .returning({ id: cases.id });
  if (waiting) await wake({ name: "advance", caseId });
  return waiting !== undefined;
}

/** The events that a delivery causes are keyed by it, so handling it again repeats none of them. */
export async function replayDelivery({ db, wake }: Store, id: number): Promise<string | undefined> {
  const [replayed] = await db
    .update(deliveries)
    .set({ dueAt: sql`now()`, attempts: 0 })
    .where(and(eq(deliveries.id, id), or(isNull(deliveries.dueAt), gt(deliveries.dueAt, sql`now()`))))
    .returning({ guid: deliveries.guid });
  if (replayed) await wake({ name: "deliveries" });
  return replayed?.guid;
}
