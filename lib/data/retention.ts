/** Deletes the bulk that old work leaves. A case's log, its patches and its costs stay. */
import { and, eq, inArray, isNull, lt, ne, or } from "drizzle-orm";
import { z } from "zod";
import { fromNow } from "#db/connect.ts";
import { cases, checkpoints, deliveries, messages } from "#db/schema.ts";
import type { Env } from "#lib/config/env.ts";
import type { Docket } from "#lib/runtime.ts";

/** GitHub can send a delivery again for three days, and the row is what shows that it is a repeat. */
const minDeliveryDays = 7;
/** Of each table in one run, so that the first run on a large database holds nothing up. */
const maxRows = 5000;

const daysAgo = (days: number) => fromNow(-days * 24 * 3_600_000);

export function retentionDays({ variables: { DOCKET_RETENTION_DAYS: text } }: Env): number | undefined {
  const days = z.coerce.number().int().min(1).max(36_500).optional().safeParse(text);
  if (!days.success) throw new Error("DOCKET_RETENTION_DAYS must be a whole number of days, such as 90.");
  return days.data;
}

export async function applyRetention({ db, env }: Docket): Promise<void> {
  const days = retentionDays(env);
  if (!days) return;

  // Approving a cancelled case again takes its pull request up where it was left.
  const isOver = and(eq(cases.group, "done"), or(ne(cases.status, "cancelled"), isNull(cases.pullRequest)));
  const old = db
    .select({ id: cases.id })
    .from(cases)
    .where(and(isOver, lt(cases.statusSince, daysAgo(days))));
  const isHandled = and(
    isNull(deliveries.dueAt),
    lt(deliveries.receivedAt, daysAgo(Math.max(days, minDeliveryDays))),
  );

  for (const [table, isExpired] of [
    [messages, inArray(messages.caseId, old)],
    [checkpoints, inArray(checkpoints.caseId, old)],
    [deliveries, isHandled],
  ] as const) {
    const some = db.select({ id: table.id }).from(table).where(isExpired).limit(maxRows);
    await db.delete(table).where(inArray(table.id, some));
  }
}
