import type { VerdictKind } from "#lib/proof/types.ts";
import { type Facts, isUntriaged } from "./facts.ts";
import { readinessOf } from "./readiness.ts";
import { isAuthorAwake, type Run } from "./run.ts";

export type Group = "needs-maintainer" | "ready-for-review" | "working" | "waiting" | "done";
export type Actor = "bot" | "maintainer" | "reporter" | "ci";

/** Every status, with the fixed words for it and who has to act. A case that is done has no actor. */
export const statuses = {
  triaging: { words: "Being triaged", group: "working", actor: "bot" },
  "awaiting-approval": { words: "Awaiting approval", group: "needs-maintainer", actor: "maintainer" },
  reproducing: { words: "Reproducing", group: "working", actor: "bot" },
  fixing: { words: "Fixing", group: "working", actor: "bot" },
  proving: { words: "Proving", group: "working", actor: "bot" },
  bisecting: { words: "Bisecting", group: "working", actor: "bot" },
  publishing: { words: "Publishing", group: "working", actor: "bot" },
  "awaiting-reporter": { words: "Awaiting the reporter", group: "waiting", actor: "reporter" },
  "awaiting-ci": { words: "Awaiting checks and review", group: "waiting", actor: "ci" },
  blocked: { words: "Not ready", group: "needs-maintainer", actor: "maintainer" },
  held: { words: "Held for a maintainer", group: "needs-maintainer", actor: "maintainer" },
  "write-held": { words: "Awaiting a maintainer's decision", group: "needs-maintainer", actor: "maintainer" },
  "handed-off": { words: "Needs a maintainer", group: "needs-maintainer", actor: "maintainer" },
  "budget-spent": { words: "Paused for a maintainer", group: "needs-maintainer", actor: "maintainer" },
  "ready-for-review": { words: "Ready for review", group: "ready-for-review", actor: "maintainer" },
  triaged: { words: "Triaged", group: "done" },
  reproduced: { words: "Reproduced", group: "done" },
  "not-reproduced": { words: "Not reproduced", group: "done" },
  proved: { words: "Proof finished", group: "done" },
  bisected: { words: "Bisect finished", group: "done" },
  skipped: { words: "Skipped", group: "done" },
  recorded: { words: "Dry run finished", group: "done" },
  merged: { words: "Merged", group: "done" },
  closed: { words: "Pull request closed", group: "done" },
  cancelled: { words: "Cancelled", group: "done" },
} as const satisfies Record<string, { words: string; group: Group; actor?: Actor }>;

export type Status = keyof typeof statuses;

/** A held write shows as soon as the work stops, or cannot go on without it. */
export function statusOf(facts: Facts): Status {
  const stage = stageOf(facts);
  const holds = facts.holds.open;
  const isStuck = stage === "publishing" && holds.some(({ why }) => why !== "ticket");
  return isStuck || (holds.length > 0 && statuses[stage].group !== "working") ? "write-held" : stage;
}

/** Where the work itself stands, whatever is held. */
export function stageOf(facts: Facts): Status {
  if (facts.stop) return "cancelled";
  if (facts.run?.ending) return facts.run.ending.kind;
  if (facts.handOff) return "handed-off";
  if (!facts.triage) return "triaging";
  if (facts.run) return statusOfRun(facts.run, facts.confidential);
  // Only a refused request opens such a case.
  if (facts.pull && facts.track === "fix") return "skipped";
  if (typeof facts.triage === "string" || facts.confidential) return "awaiting-approval";
  if (facts.intake === "ask") return "awaiting-reporter";
  const { kind, isSure } = facts.triage;
  const isSettled = facts.isBacklog || (isSure && ["feature", "question", "spam"].includes(kind));
  return isSettled ? "triaged" : "awaiting-approval";
}

function statusOfRun(run: Run, confidential: boolean): Status {
  const { head, pull } = run;
  const stage = run.candidate?.stage;
  if (run.goal === "bisect") return "bisecting";
  if (head?.isFork && !run.approvals.some(({ commit }) => commit === head.commit)) return "awaiting-approval";
  if (pull && !head?.proof) return "proving";
  if (run.goal === "prove") return "proved";
  if (stage === "comparing" && run.budgetSpent) return "budget-spent";
  if (stage === "proving" || stage === "comparing") return "proving";
  if (stage === "cleared" && !confidential) return "publishing";
  if (run.published && !run.pull) return "publishing";
  if (isAuthorAwake(run)) {
    if (run.budgetSpent) return "budget-spent";
    return run.goal === "reproduce" ? "reproducing" : "fixing";
  }
  if (run.question !== undefined) return confidential ? "handed-off" : "awaiting-reporter";
  if (stage === "held" || stage === "cleared") return "held";
  if (!pull) return "handed-off";
  return ({ met: "ready-for-review", waiting: "awaiting-ci", blocked: "blocked" } as const)[
    readinessOf(head, pull).state
  ];
}

/** What keeps its pull request from being ready, in fixed words that the board may show. */
export function unmetConditions(facts: Facts): string | null {
  const { pull, head } = facts.run ?? {};
  if (!pull || !["awaiting-ci", "blocked"].includes(stageOf(facts))) return null;
  const unmet = readinessOf(head, pull).conditions.filter(({ state }) => state !== "met");
  return unmet.map(({ words }) => `${words}.`).join(" ");
}

export function verdictOf({ run, handOff }: Facts): VerdictKind | null {
  if (handOff?.cause === "environment") return "environment-failed";
  if (run?.head) return run.head.proof?.verdict ?? null;
  return run?.candidate?.proof?.verdict ?? run?.reproduction?.proof?.verdict ?? null;
}

/** Until a report is triaged, nobody knows that it is not a vulnerability. */
export function isListed(facts: Facts): boolean {
  return !isUntriaged(facts) && !facts.confidential && !facts.dryRun && !facts.isWithdrawn;
}
