/** What a maintainer needs to know to act on a case, and which actions apply. */
import type { HandOff } from "#lib/cases/events.ts";
import { activeRun, type Facts } from "#lib/cases/facts.ts";
import { statuses, statusOf } from "#lib/cases/status.ts";

export type ActionName = "approve" | "cancel" | "publish" | "budget" | "message";

export type Decision = ReturnType<typeof decisionOf>;

export function decisionOf(facts: Facts) {
  return {
    actions: actionsFor(facts),
    /** Approving goes on with a run that has stopped, and does not start one. */
    isRetry: Boolean(facts.handOff || activeRun(facts)),
    waitsFor: waitsFor(facts),
    triage: facts.triage ?? null,
    confidential: facts.confidential,
    reportAt: facts.reportAt,
    raisedUsd: facts.extraBudgetUsd,
  };
}

export function actionsFor(facts: Facts): ActionName[] {
  const run = activeRun(facts);
  const status = statusOf(facts);
  const isOver = status === "merged" || facts.stop?.via === "closed";
  const applies: [ActionName, unknown][] = [
    ["publish", status === "held"],
    ["approve", run ? facts.handOff || run.budgetSpent : !isOver],
    ["budget", run],
    ["message", run],
    ["cancel", statuses[status].group !== "done"],
  ];
  return applies.filter(([, yes]) => yes).map(([name]) => name);
}

const handOffWords: Partial<Record<HandOff["cause"], string>> = {
  author: "The author handed the case over.",
  stalled: "The author stopped without a result.",
  attempts: "The author's candidates kept failing their proofs.",
  environment: "The project did not install or build.",
  settings: "The repository's settings are not valid.",
  "no-model": "No model is set up. The operator sets DOCKET_MODEL.",
  publish: "The change could not be published.",
  error: "Docket met an error.",
};

export const describeHandOff = ({ cause }: HandOff) => handOffWords[cause] ?? "The case was handed over.";

function waitsFor(facts: Facts): string | null {
  const run = activeRun(facts);
  const status = statusOf(facts);
  if (status === "handed-off" && facts.handOff) return describeHandOff(facts.handOff);
  if (status === "budget-spent") return `The budget for this ${run?.budgetSpent} is spent.`;
  if (run?.question !== undefined) return "The author has a question for the reporter.";
  if (status !== "held") return null;
  if (run?.candidate?.doubt) return "The candidate is held, as its test may not match the report.";
  if (run?.candidate?.proof?.verdict !== "proven") return "The candidate is held, as it is not proven.";
  return "The candidate is held until a maintainer publishes it.";
}
