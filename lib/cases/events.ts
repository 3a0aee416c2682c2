/** Everything that can happen to a case. A case is the list of these, in order. */
import type { Request } from "#lib/connectors/relay.ts";
import type { Bisect } from "#lib/proof/bisect/types.ts";
import type { Proof } from "#lib/proof/types.ts";
import type { Screening } from "#lib/screen/screen.ts";
import type { Triage } from "#lib/triage/triage.ts";
import type { Write } from "./intents.ts";
import type { Reading, Review } from "./reading.ts";

export type Goal = "reproduce" | "fix" | "prove" | "bisect";

/** A subject has one case for each of these. `fix` also holds reproductions, as one can grow into the other. */
export type Track = Exclude<Goal, "reproduce">;

export type PullRef = { number: number; url: string };

/** The right by which someone speaks. */
type Role = "maintainer" | "reporter";

export type Report = { title: string; body: string; author: string };

export type Approval = {
  goal: Goal;
  by: string;
  via: "label" | "assignment" | "comment" | "console" | "settings" | "cli" | "intake";
  /** When it was given, in GitHub's time, which orders deliveries that arrive out of order. */
  at: string;
  /** The text as it was at that moment. Later edits do not replace it. */
  report: Report;
  /** The approving comment, which stands as instructions. */
  comment?: { id: number; body: string };
  env?: Record<string, string>;
  /** The pull request that is handed over or is to be proven. */
  pull?: PullRef;
  /** For a proof of a fork: the one commit whose code may run. */
  commit?: string;
  /** For a bisect. */
  reproduction?: Reproduction;
};

export type Reproduction = Pick<Candidate, "base" | "tree" | "script" | "env"> & {
  candidateId: number;
  branch: string;
  failedBefore: string[];
  /** Its author had read private data, which the test may hold. */
  isPrivate: boolean;
};

export type Refusal = {
  by: string;
  on: number;
  why: "permission" | "no-reproduction" | "not-a-pull" | "not-an-issue" | "fork" | "moved";
  /** The label that they added, which comes off again. */
  label?: string;
};

/** A review comment. One without a thread is a request for changes as a whole. */
export type Finding = { thread?: number; place?: string; body: string };

export type Stop = {
  by: string;
  via: "label" | "assignment" | "comment" | "console" | "closed" | "transferred" | "uninstalled";
  at: string;
  commentId?: number;
  /** Which goal's label was taken off, and where. */
  unlabelled?: { goal: Goal; on: number };
};

export type Candidate = {
  id: number;
  /** The merge base. */
  base: string;
  tree: string;
  paths: string[];
  /** `check` only asks for a proof. */
  purpose: "check" | "submit";
  testsOnly: boolean;
  /** The patch, where it is tests only and small enough to quote. */
  preview?: string;
  summary?: string;
  /** `revision` says what is new since the last push. */
  change?: { title: string; fix: string; revision?: string };
  /** Why no test can show this change. */
  unproven?: string;
  script?: { command: string; files: string[] };
  env?: Record<string, string>;
};

/** `content` is base64, and null for a deletion. */
export type CandidateFile = { path: string; mode: string; content: string | null };

/** A write that waits for a maintainer. */
export type Hold = {
  /** It goes to a connector, the screen holds it, part of it was discarded before, or it may be private. */
  why: "ticket" | "screen" | "repeat" | "private";
  /** Whether the case had read private data, whatever else holds it. */
  isPrivate: boolean;
  intentId: number;
  kind: Write["kind"];
  /** Of the texts, and of the candidate's patch. */
  hashes: string[];
  texts: string[];
  candidateId?: number;
  screening: Screening;
};

/** `deferred` waits for an approval, so that strangers cannot spend the budget on old issues or by editing. */
export type TriageSkip = "deferred" | "failed" | "budget" | "not-needed";

/** Labels that triage guessed. An issue has at most one from each group of `rivals`. */
export type Labelling = { add: string[]; rivals: string[][] };

/** What automatic intake made of an issue. `full` is work that a daily limit kept from starting. */
export type Intake = "work" | "full" | "ask" | "reply";

export type BudgetScope = "case" | "day" | "month";

export type HandOff = {
  cause:
    | "author"
    | "stalled"
    | "attempts"
    | "revisions"
    | "discarded"
    | "workflows"
    | "environment"
    | "settings"
    | "no-model"
    | "unreadable"
    | "publish"
    | "error";
  detail: string;
};

/** The newest event that the model had read. What came later has yet to be dealt with. */
type Seen = { seen: number };

export type CaseEvent =
  // From people
  // `upstream` is `owner/name#number`, for an issue that is in another repository and is never written to.
  | {
      type: "reported";
      track?: Track;
      issue?: number;
      pull?: PullRef;
      upstream?: string;
      isOneOff?: boolean;
      /** Docket was called to it later, and was not there when it was opened. */
      isOld?: boolean;
      report: Report;
      at: string;
    }
  // The issue was deleted or moved, perhaps because nobody should see it.
  | { type: "withdrawn" }
  | { type: "edited"; report: Report; at: string }
  | { type: "commented"; by: string; role: Role; body: string; on?: number; commentId?: number }
  | ({ type: "approved" } & Approval)
  | ({ type: "refused" } & Refusal)
  | ({ type: "stopped" } & Stop)
  | { type: "released"; candidateId: number; by: string }
  | { type: "budget-raised"; usd: number; by: string }
  | { type: "waived"; commit: string; by: string }
  | {
      type: "write-decided";
      holdId: number;
      kind: Write["kind"];
      decision: "released" | "discarded" | "expired" | "withdrawn";
      by: string;
    }
  | { type: "mended" }
  // From the author
  | { type: "planned"; steps: { text: string; done: boolean }[] }
  | { type: "replied"; text: string; thread?: number }
  | { type: "relay-read"; service: string; request: Request }
  | { type: "relay-asked"; service: string; request: Request; writeId: string }
  | { type: "confirmed"; commentId: number }
  // `chain` names the chain of checkpoints that starts here.
  | { type: "merged-in"; chain: number; target: { branch: string; commit: string } }
  | ({ type: "asked"; question: string } & Seen)
  | ({ type: "sealed"; candidate: Candidate } & Seen)
  | ({ type: "rested" } & Seen)
  | { type: "declined"; reason: string }
  // From Docket
  | ({ type: "triaged"; triage: Triage; labelling: Labelling; intake?: Intake; isBacklog?: true } & Seen)
  | { type: "triage-skipped"; cause: TriageSkip }
  | { type: "started"; commit: string; branch: string }
  | { type: "adopted"; pull: number; author: string; issues: { number: number; otherCase?: string }[] }
  | { type: "reminded" }
  | { type: "bisected"; result: Bisect; pull?: number }
  | { type: "proved"; candidateId: number; proof: Proof }
  | { type: "compared"; candidateId: number; doubt: string | null }
  | ({ type: "handed-off" } & HandOff)
  | { type: "budget-low" }
  | { type: "budget-spent"; scope: BudgetScope }
  | { type: "dry-run" }
  // From readings of the pull request
  | { type: "read"; reading: Reading }
  | {
      type: "head-moved";
      commit: string;
      tree: string;
      branch: string;
      isFork: boolean;
      target: string;
      mergeBase: string;
      chain: number;
      conflicts: string[];
    }
  | { type: "head-proved"; commit: string; proof: Proof }
  | ({ type: "reviewed"; body: string; findings: Finding[] } & Omit<Review, "commit">)
  | { type: "check-failed"; commit: string; checkIds: string[]; name: string; logTail: string }
  | { type: "rerun"; commit: string; checkIds: string[]; runId: number; attempt: number }
  | { type: "conflicted"; commit: string }
  // What came of a write
  | { type: "screened"; hashes: string[]; warnings: string[] }
  | ({ type: "write-held" } & Hold)
  | { type: "relay-answered"; service: string; isDone: boolean; text: string }
  | { type: "comment-posted"; on: number; marker: string; commentId: number }
  | { type: "committed"; candidateId: number; commit: string }
  | { type: "pushed"; candidateId: number; commit: string; branch: string }
  | { type: "publish-recorded" }
  | { type: "pull-opened"; number: number; url: string }
  | { type: "pull-closed"; merged: boolean };

export type Logged = CaseEvent & { id: number; loggedAt: string };
