import type { ProjectSettings } from "#lib/workspace/types.ts";

export const verdictKinds = [
  "proven",
  "reproduced",
  "not-reproduced",
  "not-fixed",
  "breaks-others",
  "flaky",
  "no-tests",
  "inconclusive",
  "environment-failed",
] as const;

export type VerdictKind = (typeof verdictKinds)[number];

export type ProofRequest = {
  /** Every sandbox of the proof has a name that starts with this. */
  name: string;
  /** The merge base. */
  base: string;
  /** A commit, or the tree that the host's `patch` must give when it is applied to the base. */
  head: { commit: string } | { tree: string };
  /** Whether an install at that revision may fill the shared cache. */
  fillsCache: { base: boolean; head: boolean };
  project: ProjectSettings;
  /** A plain script that counts as one test, where no test fits. */
  script?: { command: string; files: string[] };
  /** The longest that one start of a test runner may take. By default it follows the control's time. */
  timeoutMs?: number | undefined;
};

export type FailedTest = { test: string; message: string };

export type ProofRun = {
  /** `old-tests` is the base's test files on the head's source. */
  row: "control" | "before" | "after" | "suite" | "old-tests";
  command: string;
  passed: number;
  failed: number;
  skipped: number;
  ms: number;
};

export type Proof = {
  verdict: VerdictKind;
  /** One sentence, in fixed wording with no text from the project, on why this is the verdict. */
  reason: string;
  baseCommit: string;
  baseTree: string;
  headTree: string;
  testFiles: string[];
  failedBefore: FailedTest[];
  /** New tests that fail at head. */
  stillFailing: FailedTest[];
  /** Tests that passed in the control and now fail or are skipped. */
  broken: FailedTest[];
  /** Removed tests, changed expectations, settings that could not be honoured, and the like. */
  notes: string[];
  /** The command that shows the new tests' result in an installed checkout, with its environment. */
  repeat: string | null;
  runs: ProofRun[];
  /** For `environment-failed`. */
  logTail: string | null;
  timings: { setupMs: number; testMs: number };
};
