/** What a maintainer can do to a case. The caller has checked their permission. Each says if it acted. */
import { cancelCase, isBefore } from "#lib/cases/cancel.ts";
import type { Approval, Stop } from "#lib/cases/events.ts";
import { activeRun, type Facts } from "#lib/cases/facts.ts";
import { isReleasable } from "#lib/cases/holds.ts";
import { reopenHeldIntents } from "#lib/cases/intents.ts";
import { append, appendLocked, type NewEvent, readFacts, withCaseLocked } from "#lib/cases/log.ts";
import { destroySandboxes } from "#lib/cases/sandboxes.ts";
import { stageOf } from "#lib/cases/status.ts";
import type { Docket } from "#lib/runtime.ts";
import type { Store } from "./audited.ts";

type Keyed = Pick<NewEvent, "key">;

/** Appends the event that `decide` picks under the case's lock, so two people at once cause one action. */
export async function tell(
  store: Store,
  caseId: number,
  decide: (facts: Facts) => NewEvent | false | undefined,
) {
  let before = 0;
  const after = await append(store.db, caseId, (facts) => {
    before = facts.lastEventId;
    return [decide(facts)].filter((event) => !!event);
  });
  if (after.lastEventId === before) return false;
  await store.wake({ name: "advance", caseId });
  return true;
}

/** Without a goal it is the current one, or else the case's own. Without a report it is the newest. */
export function approve(
  store: Store,
  caseId: number,
  request: Partial<Approval> & Pick<Approval, "by" | "via"> & Keyed,
) {
  return tell(store, caseId, (facts) => {
    const run = activeRun(facts);
    const {
      goal = run?.goal ?? facts.track,
      at = new Date().toISOString(),
      report = facts.report,
      pull = facts.pull,
      reproduction = facts.run?.approvals[0]?.reproduction,
      comment,
    } = request;
    if (request.via !== "console" && facts.stop && isBefore({ at, commentId: comment?.id }, facts.stop))
      return;
    const isUnderWay =
      run && (goal === run.goal || goal === "reproduce") && !facts.handOff && !run.budgetSpent;
    return (
      (!isUnderWay || !!comment) && { ...request, type: "approved", goal, at, report, pull, reproduction }
    );
  });
}

export async function cancel(docket: Docket, caseId: number, stop: Omit<Stop, "at"> & Partial<Stop> & Keyed) {
  if (!(await cancelCase(docket.db, caseId, { at: new Date().toISOString(), ...stop }))) return false;
  await destroySandboxes(docket.sandboxes, caseId);
  await docket.wake({ name: "advance", caseId });
  return true;
}

/** Publishes the held candidate. With `candidateId`, only if it is still the one that they saw. */
export function release(store: Store, caseId: number, request: { by: string; candidateId?: number } & Keyed) {
  return tell(store, caseId, (facts) => {
    const held = stageOf(facts) === "held" ? facts.run?.candidate?.id : undefined;
    const { candidateId = held } = request;
    return held !== undefined && candidateId === held && { ...request, type: "released", candidateId };
  });
}

/** Releases or discards a held write. One that touches a protected path, or has expired, cannot be released. */
export async function decideHold(
  store: Store,
  caseId: number,
  request: { by: string; holdId: number; decision: "released" | "discarded" },
) {
  const acted = await withCaseLocked(store.db, caseId, async (tx, row) => {
    const hold = (await readFacts(tx, caseId)).holds.open.find(({ id }) => id === request.holdId);
    const mayRelease = hold && isReleasable(hold) && Date.now() < (hold.expiresAt ?? Infinity);
    if (!hold || (request.decision === "released" && !mayRelease)) return false;
    await appendLocked(tx, row, [
      { ...request, key: `decided:${hold.id}`, type: "write-decided", kind: hold.kind },
    ]);
    await reopenHeldIntents(tx, caseId);
    return true;
  });
  if (acted) await store.wake({ name: "advance", caseId });
  return acted;
}

/** Lets the pull request be ready although its head has a proof that falls short. */
export function waive(store: Store, caseId: number, request: { by: string } & Keyed) {
  return tell(store, caseId, (facts) => {
    const head = activeRun(facts)?.head;
    return head?.proof && !head.waivedBy && { ...request, type: "waived", commit: head.commit };
  });
}

export function raiseBudget(store: Store, caseId: number, request: { by: string; usd: number } & Keyed) {
  return tell(store, caseId, (facts) => activeRun(facts) && { ...request, type: "budget-raised" });
}

/** Gives the author a standing instruction, as a comment on the issue would. */
export function instruct(store: Store, caseId: number, request: { by: string; body: string }) {
  return tell(
    store,
    caseId,
    (facts) => activeRun(facts) && { ...request, type: "commented", role: "maintainer" },
  );
}
