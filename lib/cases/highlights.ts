/** The columns of a case's row that the inbox and the outcomes are read from. */
import type { VerdictKind } from "#lib/proof/types.ts";
import type { Logged } from "./events.ts";
import type { Facts } from "./facts.ts";
import { type Status, stageOf } from "./status.ts";

/** What a case needs from a maintainer. */
export type Need =
  "write" | "ticket" | "candidate" | "budget" | "hand-off" | "blocked" | "approval" | "review";

const needs: Partial<Record<Status, Need>> = {
  held: "candidate",
  "budget-spent": "budget",
  "handed-off": "hand-off",
  blocked: "blocked",
  "awaiting-approval": "approval",
  "ready-for-review": "review",
};

const turningPoints: Logged["type"][] = [
  "reported",
  "rested",
  "sealed",
  "budget-spent",
  "handed-off",
  "head-moved",
];

export function highlightsOf(log: Logged[], facts: Facts) {
  const firstAt = (matches: (event: Logged) => boolean) => {
    const event = log.find(matches);
    return event ? new Date(event.loggedAt) : null;
  };
  const shows =
    (...verdicts: VerdictKind[]) =>
    (event: Logged) =>
      (event.type === "proved" || event.type === "head-proved") && verdicts.includes(event.proof.verdict);
  return {
    ...needOf(log, facts),
    approvedAt: firstAt(({ type }) => type === "approved"),
    reproducedAt: firstAt(shows("reproduced", "proven")),
    provenAt: firstAt(shows("proven")),
    mergedAt: firstAt((event) => event.type === "pull-closed" && event.merged),
  };
}

/** A held write needs its decision even while the author works on. */
function needOf(log: Logged[], facts: Facts): { need: Need | null; needId: number | null } {
  const hold = facts.holds.open.at(-1);
  if (hold) return { need: hold.why === "ticket" ? "ticket" : "write", needId: hold.id };
  const need = needs[stageOf(facts)];
  if (!need) return { need: null, needId: null };
  return { need, needId: log.findLast(({ type }) => turningPoints.includes(type))?.id ?? 0 };
}
