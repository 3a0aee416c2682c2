/** A run is the work that follows one approval. This is its part of the fold. */
import type { Bisect } from "#lib/proof/bisect/types.ts";
import type { Approval, BudgetScope, Goal, HandOff, Logged, Report } from "./events.ts";
import { applyToPull, type Head, newPull, type PullFacts } from "./pull.ts";
import { applyToSubmission, type Submission } from "./submission.ts";

type Ending =
  | { kind: "reproduced" | "not-reproduced" | "recorded" | "merged" | "closed" }
  | { kind: "skipped"; reason: string }
  | { kind: "bisected"; result: Bisect; pull?: number };

export type Run = {
  /** The id of the approval that began it. */
  id: number;
  /** 1 for the case's first run. */
  number: number;
  goal: Goal;
  approvals: (Approval & { id: number })[];
  report: Report;
  env: Record<string, string>;
  isStarted: boolean;
  /** The chain of the author's checkpoints, and the commit that it starts from. */
  origin?: { id: number; commit: string };
  /** The target branch, and the merge base with it. */
  base?: { branch: string; commit: string };
  /** The target's commit, while a merge with it is in the work tree and not yet published. */
  mergeParent?: string;
  plan: { text: string; done: boolean }[];
  replies: { id: number; text: string; on?: number; thread?: number }[];
  /** The writes to connectors that the author has asked for. */
  tickets: Extract<Logged, { type: "relay-asked" }>[];
  /** The author may answer each person's message once, in the thread where the last one spoke. */
  repliesLeft: number;
  lastSpokenOn?: number;
  /** The author is awake while something calls for it that is newer than what it last read. */
  calledAt: number;
  restedAt: number;
  reminded: boolean;
  question?: string;
  budgetLow: boolean;
  budgetSpent?: BudgetScope;
  candidate?: Submission;
  rejections: number;
  /** The newest candidate that showed the bug. */
  reproduction?: Submission;
  /** The newest candidate on the branch. */
  published?: Submission;
  /** Pushes since a person last spoke. */
  unattendedPushes: number;
  head?: Head;
  pull?: PullFacts;
  ending?: Ending;
};

export function newRun(approval: Approval & { id: number }, number: number): Run {
  return {
    id: approval.id,
    number,
    goal: approval.goal,
    approvals: [],
    report: approval.report,
    env: {},
    plan: [],
    replies: [],
    tickets: [],
    repliesLeft: 0,
    calledAt: 0,
    restedAt: 0,
    reminded: false,
    budgetLow: false,
    rejections: 0,
    isStarted: false,
    unattendedPushes: 0,
    pull: approval.pull && newPull(approval.pull, false),
  };
}

export const isAuthorAwake = (run: Run) => run.calledAt > run.restedAt;

/** Returns a hand-off where the event leaves the run with no way on. */
export function applyToRun(run: Run, event: Logged): HandOff | undefined {
  switch (event.type) {
    case "approved":
      if (event.goal === "fix") run.goal = "fix";
      run.approvals.push(event);
      Object.assign(run.env, event.env);
      run.budgetSpent = undefined;
      if (event.comment) run.repliesLeft += 1;
      call(run, event);
      break;
    case "commented":
      run.repliesLeft += 1;
      run.lastSpokenOn = event.on;
      call(run, event);
      break;
    case "adopted":
      run.isStarted = true;
      break;
    case "bisected":
      run.ending = { kind: "bisected", result: event.result, pull: event.pull };
      break;
    case "started":
      run.isStarted = true;
      run.origin = { id: event.id, commit: event.commit };
      run.base = { branch: event.branch, commit: event.commit };
      break;
    case "planned":
      run.plan = event.steps;
      break;
    case "replied":
      run.repliesLeft -= 1;
      run.replies.push({ ...event, on: (event.thread ? undefined : run.lastSpokenOn) ?? run.pull?.number });
      break;
    case "write-decided":
      if (event.decision === "released" || event.decision === "withdrawn") break;
      // The reporter never saw the question.
      if (event.kind === "progress") run.question = undefined;
      call(run, event, false);
      break;
    case "relay-asked":
      run.tickets.push(event);
      break;
    case "handed-off":
      if (event.cause === "discarded" && run.candidate) run.candidate.stage = "returned";
      break;
    case "reminded":
      run.reminded = true;
      break;
    case "asked":
      run.question = event.question;
      run.restedAt = event.seen;
      break;
    case "rested":
      run.restedAt = event.seen;
      break;
    case "sealed":
      run.candidate = { ...event.candidate, stage: "proving" };
      run.restedAt = event.seen;
      break;
    case "declined":
      run.ending = { kind: "skipped", reason: event.reason };
      break;
    case "budget-low":
      run.budgetLow = true;
      break;
    case "budget-spent":
      run.budgetSpent = event.scope;
      break;
    case "budget-raised":
      run.budgetLow = false;
      run.budgetSpent = undefined;
      break;
    case "publish-recorded":
      run.ending = { kind: "recorded" };
      break;
    case "pull-opened":
      run.pull = { ...newPull(event, true), openedWith: run.published?.id };
      break;
    case "pull-closed":
      run.ending = { kind: event.merged ? "merged" : "closed" };
      break;
  }
  const { candidate } = run;
  const isAboutCandidate = candidate && "candidateId" in event && candidate.id === event.candidateId;
  const handOff = isAboutCandidate ? applyToSubmission(run, candidate, event) : undefined;
  if (run.pull) applyToPull(run, run.pull, event);
  return handOff;
}

/** Wakes the author. When it is a person who calls, the author also gets a fresh start. */
export function call(run: Run, event: Logged, isPerson = true): void {
  Object.assign(run, { calledAt: event.id, reminded: false });
  if (isPerson) Object.assign(run, { question: undefined, rejections: 0, unattendedPushes: 0 });
}
