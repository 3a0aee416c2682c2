/**
 * One worker at a time advances a case. The lease runs on the database's clock, and every commit
 * checks its fencing token, so a worker that was cancelled or replaced can change nothing.
 */
import { and, eq, gt, sql } from "drizzle-orm";
import { type Db, fromNow } from "#db/connect.ts";
import { type CaseRow, cases, events } from "#db/schema.ts";
import { withCaseLocked } from "./log.ts";

const leaseMs = 30_000;
const heartbeatMs = 2_000;
/** With a request's own time limit, this stays under the lease. */
const freshMs = 5_000;

export class LeaseLost extends Error {
  constructor(caseId: number) {
    super(`Case ${caseId} was cancelled, or another worker took it over.`);
  }
}

export type Lease = {
  caseId: number;
  fence: number;
  /** Aborts when the lease is lost. */
  signal: AbortSignal;
  /** A transaction under the case's row lock, which renews the lease. Throws `LeaseLost`. */
  commit<T>(change: (tx: Db, row: CaseRow) => Promise<T>): Promise<T>;
  /** Call it before each write to the outside, which then ends before anyone can take over. Throws `LeaseLost`. */
  confirm(): Promise<void>;
  /** Makes the case due in `dueInMs` (null for never), or now if there are events or pokes after those seen. */
  release(next: {
    seenEventId: number;
    seenPokes?: number;
    dueInMs: number | null;
  }): Promise<{ dueNow: boolean }>;
};

export const isUnleased = sql`(${cases.leaseUntil} is null or ${cases.leaseUntil} < clock_timestamp())`;

/** `onTakeover` runs in the same transaction when the last holder never released the case. */
export async function acquireLease(
  db: Db,
  caseId: number,
  onTakeover: (tx: Db, row: CaseRow) => Promise<unknown>,
): Promise<Lease | "busy"> {
  const fence = await withCaseLocked(db, caseId, async (tx, row) => {
    const fence = row.fence + 1;
    const taken = await tx
      .update(cases)
      // Being due while it is held brings the sweep back to a case whose worker dies.
      .set({ fence, leaseHolder: fence, leaseUntil: fromNow(leaseMs), dueAt: sql`now()` })
      .where(and(eq(cases.id, caseId), isUnleased))
      .returning({ id: cases.id });
    if (taken.length && row.leaseHolder !== null) await onTakeover(tx, row);
    return taken.length ? fence : undefined;
  });
  return fence === undefined ? "busy" : holdLease(db, caseId, fence);
}

function holdLease(db: Db, caseId: number, fence: number): Lease {
  const lost = new AbortController();
  let beatAt = 0;

  async function renew(tx: Db): Promise<CaseRow> {
    const [row] = await tx
      .update(cases)
      .set({ leaseUntil: fromNow(leaseMs) })
      .where(and(eq(cases.id, caseId), eq(cases.fence, fence), eq(cases.leaseHolder, fence)))
      .returning();
    if (row) return row;
    lost.abort(new LeaseLost(caseId));
    throw lost.signal.reason;
  }
  async function beat(): Promise<void> {
    const began = Date.now();
    await renew(db);
    beatAt = began;
  }
  // A missed beat is harmless: the next commit checks the token again.
  const heartbeat = setInterval(() => beat().catch(() => {}), heartbeatMs).unref();

  return {
    caseId,
    fence,
    signal: lost.signal,
    commit: (change) => db.transaction(async (tx) => change(tx, await renew(tx))),
    async confirm() {
      lost.signal.throwIfAborted();
      while (Date.now() - beatAt > freshMs) await beat();
    },
    release({ seenEventId, seenPokes, dueInMs }) {
      clearInterval(heartbeat);
      return withCaseLocked(db, caseId, async (tx, row) => {
        if (row.leaseHolder !== fence) return { dueNow: false };
        const unread = await tx.$count(events, and(eq(events.caseId, caseId), gt(events.id, seenEventId)));
        const wait = unread > 0 || row.pokes > (seenPokes ?? row.pokes) || row.fence !== fence ? 0 : dueInMs;
        await tx
          .update(cases)
          .set({ leaseHolder: null, leaseUntil: null, dueAt: wait === null ? null : fromNow(wait) })
          .where(eq(cases.id, caseId));
        return { dueNow: wait === 0 };
      });
    },
  };
}
