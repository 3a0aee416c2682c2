/** A run is the work that follows one approval. This is its part of the fold. */
import type { Proof } from "#lib/proof/types.ts";
import type { Approval, BudgetScope, Candidate, Goal, HandOff, Logged, Report } from "./events.ts";

const maxRejections = 3;

export type Ending =
  | { kind: "reproduced" | "not-reproduced" | "recorded" | "merged" | "closed" }
  | { kind: "skipped"; reason: string };

export type Submission = Candidate & {
  stage: "proving" | "comparing" | "returned" | "held" | "cleared" | "pushed";
  proof?: Proof;
  doubt?: string | null;
  releasedBy?: string;
  commit?: string;
};

export type Run = {
  /** The id of the approval that began it. */
  id: number;
  /** 1 for the case's first run. */
  number: number;
  goal: Goal;
  approvals: (Approval & { id: number })[];
  report: Report;
  env: Record<string, string>;
  /** The commit that the author's checkpoints start from, and the event that named it. */
  origin?: { id: number; commit: string };
  /** The target branch, and the merge base with it. */
  base?: { branch: string; commit: string };
  plan: { text: string; done: boolean }[];
  replies: { id: number; text: string; on?: number }[];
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
  published?: Submission & { branch: string };
  pull?: { number: number; url: string };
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
    repliesLeft: 0,
    calledAt: 0,
    restedAt: 0,
    reminded: false,
    budgetLow: false,
    rejections: 0,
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
    case "started":
      run.origin = { id: event.id, commit: event.commit };
      run.base = { branch: event.branch, commit: event.commit };
      break;
    case "planned":
      run.plan = event.steps;
      break;
    case "replied":
      run.repliesLeft -= 1;
      run.replies.push({ ...event, on: run.lastSpokenOn ?? run.pull?.number });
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
      run.pull = { number: event.number, url: event.url };
      break;
    case "pull-closed":
      run.ending = { kind: event.merged ? "merged" : "closed" };
      break;
  }
  if ("candidateId" in event && run.candidate?.id === event.candidateId) {
    return applyToCandidate(run, run.candidate, event);
  }
}

/** A person has spoken, so the author gets a fresh start. */
function call(run: Run, event: Logged): void {
  Object.assign(run, { calledAt: event.id, question: undefined, reminded: false, rejections: 0 });
}

function applyToCandidate(run: Run, candidate: Submission, event: Logged): HandOff | undefined {
  switch (event.type) {
    case "proved":
      candidate.proof = event.proof;
      if (showsTheBug(event.proof)) run.reproduction = candidate;
      if (candidate.purpose === "submit" && provesNoBug(candidate, event.proof) && !run.reproduction) {
        run.ending = { kind: "not-reproduced" };
      }
      candidate.stage = stageAfterProof(run, candidate, event.proof);
      if (candidate.stage !== "returned") return;
      run.calledAt = event.id;
      if (candidate.purpose === "check" || run.ending || ++run.rejections < maxRejections) return;
      return { cause: "attempts", detail: "" };
    case "compared":
      candidate.doubt = event.doubt;
      candidate.stage = event.doubt === null ? "cleared" : "held";
      if (candidate.change && run.goal === "fix") return;
      candidate.stage = "returned";
      if (run.goal === "reproduce") run.ending = { kind: "reproduced" };
      else run.calledAt = event.id;
      return;
    case "released":
      Object.assign(candidate, { stage: "cleared", releasedBy: event.by });
      return;
    case "committed":
      candidate.commit = event.commit;
      return;
    case "pushed":
      candidate.stage = "pushed";
      run.published = { ...candidate, branch: event.branch };
      return;
  }
}

function stageAfterProof(run: Run, candidate: Submission, proof: Proof): Submission["stage"] {
  if (candidate.purpose === "check") return "returned";
  if (run.goal === "reproduce") return showsTheBug(proof) ? "comparing" : "returned";
  if (proof.verdict === "proven") return "comparing";
  return candidate.unproven && candidate.change ? "held" : "returned";
}

const showsTheBug = (proof: Proof) => proof.verdict === "reproduced" || proof.verdict === "proven";

const provesNoBug = (candidate: Candidate, proof: Proof) =>
  proof.verdict === "not-reproduced" && candidate.testsOnly && !candidate.unproven;
