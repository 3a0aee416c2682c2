/** What a maintainer needs to know to act on a case, and which actions apply. */
import { hash } from "node:crypto";
import type { CaseRow } from "#db/schema.ts";
import type { HandOff } from "#lib/cases/events.ts";
import { activeRun, type Facts } from "#lib/cases/facts.ts";
import { stageOf, statuses, unmetConditions } from "#lib/cases/status.ts";
import { describeHold } from "./holds.ts";

export type ActionName =
  "approve" | "cancel" | "publish" | "budget" | "message" | "decide" | "retry" | "waive";

export type Decision = ReturnType<typeof decisionOf>;

export function decisionOf(facts: Facts, row: Pick<CaseRow, "failures">) {
  return {
    actions: actionsFor(facts, row),
    isBudgetSpent: stageOf(facts) === "budget-spent",
    hasOnlyReproduced: hasOnlyReproduced(facts),
    waitsFor: waitsFor(facts) ?? (facts.holds.open[0] ? describeHold(facts.holds.open[0]) : null),
    handOff: facts.handOff ? { cause: facts.handOff.cause, detail: facts.handOff.detail } : null,
    question: activeRun(facts)?.question ?? null,
    triage: facts.triage ?? null,
    confidential: facts.confidential,
    reportHash: reportHash(facts),
    raisedUsd: facts.extraBudgetUsd,
    candidateId: facts.run?.candidate?.id ?? null,
    commit: facts.run?.head?.commit ?? null,
  };
}

/**
 * GitHub's times are whole seconds, so only the text itself can tell two edits apart. The last approval and stop
 * are part of it, so that a page from before a colleague's cancel cannot start the case again.
 */
export const reportHash = ({ report, run, stop }: Facts) =>
  hash("sha256", JSON.stringify([report.title, report.body, run?.approvals.at(-1)?.id, stop?.id]));

/** An approval then starts a fix, where a retry only reproduces again. */
export const hasOnlyReproduced = (facts: Facts) => facts.run?.goal === "reproduce" && !activeRun(facts);

export function actionsFor(facts: Facts, { failures }: Pick<CaseRow, "failures">): ActionName[] {
  const run = activeRun(facts);
  const status = stageOf(facts);
  const isGone = status === "merged" || facts.stop?.via === "closed" || facts.isWithdrawn;
  // Work on someone's pull request starts on GitHub, where the request names the commit that may run.
  const canStart = facts.track === "fix" && !facts.pull && !isGone;
  const hasAuthor = run && facts.track === "fix";
  // Beside a held write, Approve would be taken for its release.
  const canApprove = facts.holds.open.length === 0 && (run ? facts.handOff || run.budgetSpent : canStart);
  const head = run?.goal === "fix" ? run.head : undefined;
  const applies: [ActionName, unknown][] = [
    ["publish", status === "held"],
    ["approve", canApprove],
    ["retry", canApprove ? facts.run || facts.handOff : failures > 0],
    ["waive", head?.proof && head.proof.verdict !== "proven" && !head.waivedBy],
    ["decide", facts.holds.open.length > 0],
    ["budget", hasAuthor],
    ["message", hasAuthor],
    ["cancel", statuses[status].group !== "done"],
  ];
  return applies.filter(([, yes]) => yes).map(([name]) => name);
}

const handOffWords: Partial<Record<HandOff["cause"], string>> = {
  author: "The author handed the case over.",
  stalled: "The author stopped without a result.",
  attempts: "The author's candidates kept failing their proofs.",
  revisions: "The author has pushed many times with no word from a person.",
  workflows: "The work needs a change to a workflow, which Docket never makes.",
  environment: "The project did not install or build.",
  settings: "The repository's settings are not valid.",
  "no-model": "No model is set up. The operator sets DOCKET_MODEL.",
  discarded: "A maintainer discarded the change.",
  unreadable: "The pull request cannot be read. Docket keeps trying.",
  publish: "The change could not be published.",
  error: "Docket met an error.",
};

export const describeHandOff = ({ cause }: HandOff) => handOffWords[cause] ?? "The case was handed over.";

function waitsFor(facts: Facts): string | null {
  const run = activeRun(facts);
  const status = stageOf(facts);
  if (status === "handed-off" && facts.handOff) return describeHandOff(facts.handOff);
  if (status === "budget-spent") return `The budget for this ${run?.budgetSpent} is spent.`;
  if (run?.question !== undefined) return "The author has a question for the reporter.";
  if (status === "awaiting-approval" && run?.head?.isFork)
    return "The fork has a new commit. Ask for its proof on the pull request.";
  if (status === "awaiting-approval" && !run && facts.intake === "full")
    return "Automatic intake did not start this, as its limit for the day was reached.";
  if (status === "blocked") return unmetConditions(facts);
  if (status !== "held") return null;
  if (run?.candidate?.doubt) return "The candidate is held, as its test may not match the report.";
  if (run?.candidate?.proof?.verdict !== "proven") return "The candidate is held, as it is not proven.";
  return "The candidate is held until a maintainer publishes it.";
}
