import type { Changes, ProjectSettings } from "#lib/workspace/types.ts";
import type { ProofRequest } from "../types.ts";

/** A command that exits 0 where the bug is absent, and 125 where it cannot tell. */
export type CommandCheck = { run: string; files?: Changes["files"] };

/**
 * The tests of a reproduction whose base is `bad`. Its test files are carried into each tree, and only
 * the tests named in `failedBefore` count, since an old tree fails others for its own reasons.
 */
export type TestsCheck = Pick<ProofRequest, "head" | "script"> & { failedBefore: string[] };

export type BisectRequest = {
  /** Every sandbox of the bisect has a name that starts with this. */
  name: string;
  bad: string;
  /** Without one, a good commit is looked for among earlier releases. */
  good?: string | undefined;
  /** A bug report. The releases that it mentions are tried first. */
  report?: string | undefined;
  check: CommandCheck | TestsCheck;
  /** Whether installs may fill the shared cache. Those of trees that carry a reproduction's files never do. */
  fillsCache: boolean;
  project: ProjectSettings;
  /** The longest that one check may take. By default it follows the time taken at `bad`. */
  timeoutMs?: number | undefined;
};

type SkipCause = "install" | "build" | "declined" | "other-failure";

/** What one run showed. `detail` is text from the project. */
export type Observation = { outcome: "good" | "bad" | SkipCause; detail: string };

export type Attempt = Observation & {
  commit: string;
  /** `own`: with the commit's own dependencies. `repeat`: the same, to confirm a conclusion. */
  rigour: "borrowed" | "own" | "repeat";
};

export const reasons = {
  found: "The check fails at this commit and passes at its parent.",
  range: "The bug came in with one of these commits. Some could not be tested, so they cannot be told apart.",
  "always-there": "The check already fails at the first commit, so the bug was always there.",
  "no-good": "The check fails back to the oldest commit that could be tested, and passes at none.",
  "good-fails": "The check fails at the good revision too, so the bug is older than that.",
  "good-untestable": "The good revision could not be tested.",
  "bad-passes": "The check passes at the bad revision, so it does not show the bug.",
  "bad-untestable": "The bad revision could not be tested.",
  unsteady: "The check gave results that contradict each other, so no commit can be blamed.",
} as const;

export type BisectKind = keyof typeof reasons;

export type Bisect = {
  kind: BisectKind;
  /** One sentence, in fixed wording. */
  reason: string;
  /** Set only when `kind` is `found`. */
  culprit: string | null;
  /** For `range`, in no order. */
  candidates: string[];
  /** The last commit found good, and the oldest found bad. */
  good: string | null;
  bad: string | null;
  /** How often the check was tried. */
  steps: number;
  skipped: { commit: string; cause: SkipCause; detail: string }[];
  /** What the check printed at the bad revision, or at the one that could not be tested. */
  logTail: string;
};
