/** What is known about a case: a pure fold of its log. */
import type { Triage } from "#lib/triage/triage.ts";
import type {
  Approval,
  HandOff,
  Intake,
  Labelling,
  Logged,
  PullRef,
  Refusal,
  Report,
  Stop,
  Track,
  TriageSkip,
} from "./events.ts";
import { applyToHolds, type Holds } from "./holds.ts";
import { applyToRun, newRun, type Run } from "./run.ts";
import type { Submission } from "./submission.ts";

export type Facts = {
  lastEventId: number;
  track: Track;
  /** The subject is one of these three. */
  issue?: number;
  pull?: PullRef;
  upstream?: string;
  /** No server follows it, so it ends at the pull request and offers no commands. */
  isOneOff?: boolean;
  /** The newest text. The author works from the run's. */
  report: Report;
  reportAt: string;
  editId: number;
  isWithdrawn?: boolean;
  triage?: Triage | TriageSkip;
  labelling?: Labelling & { id: number };
  triageCount: number;
  intake?: Intake;
  /** What the reporter said to the questions of automatic intake. */
  answers: string[];
  /** It was triaged long after it was opened, so it gets no greeting and starts nothing. */
  isBacklog?: boolean;
  /** A suspected vulnerability that no maintainer has released. Nothing about it is posted or listed. */
  confidential: boolean;
  dryRun: boolean;
  /** Work on the newest approval. */
  run?: Run;
  runCount: number;
  stop?: Stop & { id: number };
  /** Why the case cannot go on without a maintainer. */
  handOff?: HandOff;
  holds: Holds;
  /** Once it has heard from a connector, whatever the model writes could hold private data. */
  hasReadPrivate: boolean;
  extraBudgetUsd: number;
  /** The ids of the comments that Docket edits, by `marker:number`. */
  commentIds: Record<string, number>;
  refusals: (Refusal & { id: number })[];
  earlierReproduction?: Submission;
};

export function foldEvents(log: Logged[]): Facts {
  const facts: Facts = {
    lastEventId: 0,
    track: "fix",
    report: { title: "", body: "", author: "" },
    reportAt: "",
    editId: 0,
    triageCount: 0,
    answers: [],
    confidential: false,
    dryRun: false,
    runCount: 0,
    holds: { open: [], byHash: {}, discardedIntents: [] },
    hasReadPrivate: false,
    extraBudgetUsd: 0,
    commentIds: {},
    refusals: [],
  };
  for (const event of log) {
    apply(facts, event);
    applyToHolds(facts.holds, event);
    // A pull request opens and closes whether or not its case was cancelled.
    const run = event.type === "pull-opened" || event.type === "pull-closed" ? facts.run : activeRun(facts);
    if (run) facts.handOff = applyToRun(run, event) ?? facts.handOff;
    facts.lastEventId = event.id;
  }
  return facts;
}

export const isUntriaged = ({ triage }: Facts) => typeof triage !== "object" && triage !== "not-needed";

export function activeRun(facts: Facts): Run | undefined {
  return facts.stop || facts.run?.ending ? undefined : facts.run;
}

function apply(facts: Facts, event: Logged): void {
  switch (event.type) {
    case "reported": {
      const { track = "fix", issue, pull, upstream, isOneOff, report, at: reportAt } = event;
      Object.assign(facts, { track, issue, pull, upstream, isOneOff, report, reportAt });
      if (pull || track !== "fix") facts.triage = "not-needed";
      else if (event.isOld) facts.triage = "deferred";
      return;
    }
    case "edited":
      if (event.at < facts.reportAt) return;
      Object.assign(facts, { report: event.report, reportAt: event.at, editId: event.id });
      // Until an approval binds the text, an edit can make it something else, such as a vulnerability.
      if (!facts.run && typeof facts.triage === "object") triageAgain(facts);
      if (facts.intake === "ask" && facts.answers.length === 0)
        facts.answers.push("(an edit of the text above)");
      return;
    case "withdrawn":
      facts.isWithdrawn = true;
      return;
    case "triaged":
      facts.triageCount += 1;
      facts.confidential ||= event.triage.vulnerability;
      if (event.seen < facts.editId && !facts.run) {
        triageAgain(facts);
        return;
      }
      facts.triage = event.triage;
      facts.labelling = { ...event.labelling, id: event.id };
      facts.intake = event.intake;
      facts.isBacklog ||= event.isBacklog;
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
    case "head-moved":
      if (facts.handOff?.cause === "workflows" || isAuthorsHandOff(facts.handOff)) facts.handOff = undefined;
      return;
    case "commented":
    case "reviewed":
      if (event.type === "commented" && isAnswer(facts, event.by)) {
        Object.assign(facts, { editId: event.id, answers: [...facts.answers, event.body] });
        triageAgain(facts);
      }
      if (event.role === "maintainer" && isAuthorsHandOff(facts.handOff)) facts.handOff = undefined;
      return;
    case "mended":
      facts.handOff = undefined;
      return;
    case "budget-raised":
      facts.extraBudgetUsd += event.usd;
      if (facts.run?.budgetLow && isAuthorsHandOff(facts.handOff)) facts.handOff = undefined;
      return;
    case "released":
      facts.confidential = false;
      return;
    case "relay-read":
    case "relay-answered":
      facts.hasReadPrivate = true;
      return;
    case "dry-run":
      facts.dryRun = true;
      return;
    case "comment-posted":
      facts.commentIds[`${event.marker}:${event.on}`] = event.commentId;
      return;
  }
}

const mostTriages = 3;

function triageAgain(facts: Facts): void {
  facts.triage = facts.triageCount < mostTriages ? undefined : "deferred";
}

/** Whether a comment by this person answers the questions of automatic intake. */
export const isAnswer = ({ intake, run, report }: Facts, by: string) =>
  intake === "ask" && !run && by === report.author;

function approve(facts: Facts, approval: Approval & { id: number }): void {
  const { run, stop, handOff } = facts;
  // An open pull request is taken up where it was left. Anything else starts from the branch's new head.
  const goesOn = run && !run.ending && (run.pull || (!stop && handOff?.cause !== "environment"));
  if (!goesOn) {
    facts.runCount += 1;
    facts.earlierReproduction = facts.run?.reproduction ?? facts.earlierReproduction;
    facts.run = newRun(approval, facts.runCount);
    facts.dryRun = false;
  }
  // No model has yet said whether it is a vulnerability.
  if (isUntriaged(facts) || (typeof facts.triage === "object" && facts.triage.summary === ""))
    facts.triage = undefined;
  facts.hasReadPrivate ||= approval.reproduction?.isPrivate ?? false;
  facts.stop = undefined;
  facts.handOff = undefined;
}

/** The author can be talked out of these. The others need something mended first. */
function isAuthorsHandOff(handOff: HandOff | undefined): boolean {
  return (
    handOff !== undefined &&
    ["author", "stalled", "attempts", "revisions", "discarded"].includes(handOff.cause)
  );
}
