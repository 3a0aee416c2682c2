import type { VerdictKind } from "#lib/proof/types.ts";
import type { Facts } from "./facts.ts";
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
  publishing: { words: "Publishing", group: "working", actor: "bot" },
  "awaiting-reporter": { words: "Awaiting the reporter", group: "waiting", actor: "reporter" },
  held: { words: "Held for a maintainer", group: "needs-maintainer", actor: "maintainer" },
  "handed-off": { words: "Needs a maintainer", group: "needs-maintainer", actor: "maintainer" },
  "budget-spent": { words: "Paused for a maintainer", group: "needs-maintainer", actor: "maintainer" },
  "ready-for-review": { words: "Ready for review", group: "ready-for-review", actor: "maintainer" },
  triaged: { words: "Triaged", group: "done" },
  reproduced: { words: "Reproduced", group: "done" },
  "not-reproduced": { words: "Not reproduced", group: "done" },
  skipped: { words: "Skipped", group: "done" },
  recorded: { words: "Dry run finished", group: "done" },
  merged: { words: "Merged", group: "done" },
  closed: { words: "Pull request closed", group: "done" },
  cancelled: { words: "Cancelled", group: "done" },
} as const satisfies Record<string, { words: string; group: Group; actor?: Actor }>;

export type Status = keyof typeof statuses;

export function statusOf(facts: Facts): Status {
  if (facts.stop) return "cancelled";
  if (facts.run?.ending) return facts.run.ending.kind;
  if (facts.handOff) return "handed-off";
  if (!facts.triage) return "triaging";
  if (facts.run) return statusOfRun(facts.run, facts.confidential);
  if (typeof facts.triage === "string" || facts.confidential) return "awaiting-approval";
  return ["feature", "question", "spam"].includes(facts.triage.kind) ? "triaged" : "awaiting-approval";
}

function statusOfRun(run: Run, confidential: boolean): Status {
  const stage = run.candidate?.stage;
  if (stage === "proving" || stage === "comparing") return "proving";
  if (stage === "cleared" && !confidential) return "publishing";
  if (run.published && !run.pull) return "publishing";
  if (isAuthorAwake(run)) {
    if (run.budgetSpent) return "budget-spent";
    return run.goal === "reproduce" ? "reproducing" : "fixing";
  }
  if (run.question !== undefined) return confidential ? "handed-off" : "awaiting-reporter";
  if (stage === "held" || stage === "cleared") return "held";
  return run.pull ? "ready-for-review" : "handed-off";
}

export function verdictOf({ run, handOff }: Facts): VerdictKind | null {
  if (handOff?.cause === "environment") return "environment-failed";
  return (run?.published ?? run?.candidate)?.proof?.verdict ?? run?.reproduction?.proof?.verdict ?? null;
}

/** Until a report is triaged or approved, nobody knows that it is not a vulnerability. */
export function isListed(facts: Facts): boolean {
  const vetted = facts.triage === "failed" ? facts.run !== undefined : facts.triage !== undefined;
  return vetted && !facts.confidential && !facts.dryRun;
}
