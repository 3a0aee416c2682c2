import { eq } from "drizzle-orm";
import { cases } from "#db/schema.ts";
import { acquireLease, type Lease, LeaseLost } from "#lib/cases/lease.ts";
import type { Status } from "#lib/cases/status.ts";
import { owedTurn, takeTurn } from "#lib/cases/turns.ts";
import { log, messageOf } from "#lib/config/log.ts";
import { ConnectorError } from "#lib/connectors/relay.ts";
import { BudgetSpent } from "#lib/costs/ledger.ts";
import { rateLimitMs } from "#lib/github/client.ts";
import { isHopeless } from "#lib/models/generate.ts";
import type { Docket } from "#lib/runtime.ts";
import { nextStep } from "./next-step.ts";
import { loadContext, type Step, type StepContext } from "./step.ts";

/** No new step starts after this long, and none lasts more than three minutes. */
const sliceMs = 45_000;
/** After this long it stops between two steps if others are waiting. */
const turnMs = 3_000;

/** `again` means that more is due now, and `busy` that another worker has the case or that it must wait its turn. */
export type Advanced = "again" | "busy" | "later";

/** Does a case's next steps under its lease. It may die at any point and be called again. */
export async function advance(docket: Docket, caseId: number): Promise<Advanced> {
  const owed = await owedTurn(docket.db, caseId);
  if (owed) {
    // Otherwise everyone could be waiting for a case that only the next sweep would find.
    await docket.wake({ name: "advance", caseId: owed });
    return "busy";
  }
  // The last holder may still be at work in its sandboxes, or have left them half changed.
  const lease = await acquireLease(docket.db, caseId, (tx, { work }) =>
    tx
      .update(cases)
      .set({ work: { startedCall: work.startedCall } })
      .where(eq(cases.id, caseId)),
  );
  if (lease === "busy") return "busy";

  const next: Parameters<Lease["release"]>[0] = { seenEventId: 0, dueInMs: 0 };
  try {
    await takeTurn(docket.db, caseId);
    const began = Date.now();
    let status: Status | undefined;
    for (let lookedAt = began; next.dueInMs === 0 && Date.now() < began + sliceMs; ) {
      if (Date.now() > lookedAt + turnMs) {
        if (await owedTurn(docket.db, caseId, "or to a triage")) break;
        lookedAt = Date.now();
      }
      const context = await loadContext(docket, lease);
      Object.assign(next, { seenEventId: context.facts.lastEventId, seenPokes: context.row.pokes });
      if (status && status !== context.row.status)
        log.info({ caseId, status: context.row.status }, "The case moved on");
      status = context.row.status;
      const step = await nextStep(context);
      next.dueInMs = step && typeof step === "object" ? await attempt(step, context) : step;
    }
  } catch (error) {
    if (!(error instanceof LeaseLost)) {
      log.error({ err: error, caseId }, "The case could not be advanced");
      Object.assign(next, { seenEventId: Number.MAX_SAFE_INTEGER, seenPokes: undefined, dueInMs: 15_000 });
    }
  }
  return (await lease.release(next)).dueNow ? "again" : "later";
}

/** Returns how long to wait before the next step. */
async function attempt(step: Step, context: StepContext): Promise<number> {
  const { row, lease } = context;
  const record = (failures: number, lastError?: string) => (tx: Docket["db"]) =>
    tx.update(cases).set({ failures, lastError }).where(eq(cases.id, row.id));
  try {
    await step.run(context);
    if (row.failures > 0) await lease.commit(record(0));
    return 0;
  } catch (error) {
    lease.signal.throwIfAborted();
    const failures = row.failures + 1;
    const { limit } = step;
    if (limit && (failures >= limit.tries || isHopeless(error) || error instanceof BudgetSpent)) {
      await context.commit({ events: [limit.giveUp(error, context)], also: record(0, messageOf(error)) });
      log.error({ err: error, caseId: row.id }, "A step failed for good");
      return 0;
    }
    await lease.commit(record(failures, messageOf(error)));
    log.warn({ err: error, caseId: row.id, failures }, "A step failed and will be tried again");
    const asked = error instanceof ConnectorError ? error.retryInMs : rateLimitMs(error);
    return asked ?? Math.min(2000 * 2 ** failures, 15 * 60_000);
  }
}
