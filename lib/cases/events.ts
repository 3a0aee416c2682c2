/** Everything that can happen to a case. A case is the list of these, in order. */
import type { Proof } from "#lib/proof/types.ts";
import type { Triage } from "#lib/triage/triage.ts";

export type Goal = "reproduce" | "fix" | "prove" | "bisect";

/** The right by which someone speaks. */
export type Role = "maintainer" | "reporter";

export type Report = { title: string; body: string; author: string };

export type Approval = {
  goal: Goal;
  by: string;
  via: "label" | "comment" | "console";
  /** When it was given, in GitHub's time, which orders deliveries that arrive out of order. */
  at: string;
  /** The text as it was at that moment. Later edits do not replace it. */
  report: Report;
  /** The approving comment, which stands as instructions. */
  comment?: { id: number; body: string };
  env?: Record<string, string>;
};

export type Stop = {
  by: string;
  via: "label" | "comment" | "console" | "closed" | "uninstalled";
  at: string;
  commentId?: number;
  /** The goal whose label was taken off. */
  unlabelled?: Goal;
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
  change?: { title: string; fix: string };
  /** Why no test can show this change. */
  unproven?: string;
  script?: { command: string; files: string[] };
  env?: Record<string, string>;
};

/** `content` is base64, and null for a deletion. */
export type CandidateFile = { path: string; mode: string; content: string | null };

export type BudgetScope = "case" | "day" | "month";

export type HandOff = {
  cause: "author" | "stalled" | "attempts" | "environment" | "settings" | "no-model" | "publish" | "error";
  detail: string;
};

/** The newest event that the author had read when it ended its turn. Anything later wakes it again. */
type Seen = { seen: number };

export type CaseEvent =
  // From people
  // `upstream` is `owner/name#number`, for an issue that is in another repository and is never written to.
  | { type: "reported"; issue?: number; upstream?: string; report: Report; at: string }
  | { type: "edited"; report: Report; at: string }
  | { type: "commented"; by: string; role: Role; body: string; on?: number }
  | ({ type: "approved" } & Approval)
  | { type: "refused"; by: string; on: number; label?: string }
  | ({ type: "stopped" } & Stop)
  | { type: "released"; candidateId: number; by: string }
  | { type: "budget-raised"; usd: number; by: string }
  | { type: "settings-mended" }
  // From the author
  | { type: "planned"; steps: { text: string; done: boolean }[] }
  | { type: "replied"; text: string }
  | ({ type: "asked"; question: string } & Seen)
  | ({ type: "sealed"; candidate: Candidate } & Seen)
  | ({ type: "rested" } & Seen)
  | { type: "declined"; reason: string }
  // From Docket
  | { type: "triaged"; triage: Triage; labels: string[] }
  | { type: "triage-skipped"; cause: "no-model" | "failed" }
  | { type: "started"; commit: string; branch: string }
  | { type: "reminded" }
  | { type: "proved"; candidateId: number; proof: Proof }
  | { type: "compared"; candidateId: number; doubt: string | null }
  | ({ type: "handed-off" } & HandOff)
  | { type: "budget-low" }
  | { type: "budget-spent"; scope: BudgetScope }
  | { type: "dry-run" }
  // What came of a write
  | { type: "comment-posted"; on: number; commentId: number }
  | { type: "committed"; candidateId: number; commit: string }
  | { type: "pushed"; candidateId: number; commit: string; branch: string }
  | { type: "publish-recorded" }
  | { type: "pull-opened"; number: number; url: string }
  | { type: "pull-closed"; merged: boolean };

export type Logged = CaseEvent & { id: number };
