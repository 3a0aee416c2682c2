/** What is known about a case: a pure fold of its log. */
import type { Triage } from "#lib/triage/triage.ts";
import type { Approval, HandOff, Logged, Report, Stop } from "./events.ts";
import { applyToRun, newRun, type Run, type Submission } from "./run.ts";

export type Facts = {
  lastEventId: number;
  issue?: number;
  upstream?: string;
  /** The newest text. The author works from the run's. */
  report: Report;
  reportAt: string;
  triage?: Triage | "no-model" | "failed";
  triageLabels: string[];
  /** A suspected vulnerability that no maintainer has released. Nothing about it is posted or listed. */
  confidential: boolean;
  dryRun: boolean;
  /** Work on the newest approval. */
  run?: Run;
  runCount: number;
  stop?: Stop & { id: number };
  /** Why the case cannot go on without a maintainer. */
  handOff?: HandOff;
  extraBudgetUsd: number;
  /** The progress comment's id, by the number of the issue or pull request that it is on. */
  commentIds: Record<number, number>;
  refusals: { id: number; by: string; on: number; label?: string }[];
  earlierReproduction?: Submission;
};

export function foldEvents(log: Logged[]): Facts {
  const facts: Facts = {
    lastEventId: 0,
    report: { title: "", body: "", author: "" },
    reportAt: "",
    triageLabels: [],
    confidential: false,
    dryRun: false,
    runCount: 0,
    extraBudgetUsd: 0,
    commentIds: {},
    refusals: [],
  };
  for (const event of log) {
    apply(facts, event);
    // A pull request that was being opened as the case was cancelled exists all the same.
    const run = event.type === "pull-opened" ? facts.run : activeRun(facts);
    if (run) facts.handOff = applyToRun(run, event) ?? facts.handOff;
    facts.lastEventId = event.id;
  }
  return facts;
}

export function activeRun(facts: Facts): Run | undefined {
  return facts.stop || facts.run?.ending ? undefined : facts.run;
}

function apply(facts: Facts, event: Logged): void {
  switch (event.type) {
    case "reported":
    case "edited":
      if (event.type === "reported") Object.assign(facts, { issue: event.issue, upstream: event.upstream });
      if (event.at >= facts.reportAt) Object.assign(facts, { report: event.report, reportAt: event.at });
      return;
    case "triaged":
      facts.triage = event.triage;
      facts.triageLabels = event.labels;
      facts.confidential = event.triage.vulnerability;
      return;
    case "triage-skipped":
      facts.triage = event.cause;
      return;
    case "approved":
      approve(facts, event);
      return;
    case "stopped":
      facts.stop = event;
      facts.handOff = undefined;
      return;
    case "refused":
      facts.refusals.push(event);
      return;
    case "handed-off":
      facts.handOff = event;
      return;
    case "commented":
      if (event.role === "maintainer" && isAuthorsHandOff(facts.handOff)) facts.handOff = undefined;
      return;
    case "settings-mended":
      if (facts.handOff?.cause === "settings") facts.handOff = undefined;
      return;
    case "budget-raised":
      facts.extraBudgetUsd += event.usd;
      if (facts.run?.budgetLow) facts.handOff = undefined;
      return;
    case "released":
      facts.confidential = false;
      return;
    case "dry-run":
      facts.dryRun = true;
      return;
    case "comment-posted":
      facts.commentIds[event.on] = event.commentId;
      return;
  }
}

function approve(facts: Facts, approval: Approval & { id: number }): void {
  const run = activeRun(facts);
  // An environment that failed is tried again from the branch's new head.
  if (!run || (facts.handOff?.cause === "environment" && !run.pull)) {
    facts.runCount += 1;
    facts.earlierReproduction = facts.run?.reproduction ?? facts.earlierReproduction;
    facts.run = newRun(approval, facts.runCount);
    facts.dryRun = false;
  }
  facts.stop = undefined;
  facts.handOff = undefined;
}

/** The author can be talked out of these. The others need something mended first. */
function isAuthorsHandOff(handOff: HandOff | undefined): boolean {
  return handOff?.cause === "author" || handOff?.cause === "stalled" || handOff?.cause === "attempts";
}
