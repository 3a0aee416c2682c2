/** Why a verdict was given, in fixed wording: a reason may be shown where a project's own text may not. */
import type { VerdictKind } from "./types.ts";

export const reasons = {
  proven: ["proven", "The new tests fail without the fix and pass with it, and no other test broke."],
  reproduced: ["reproduced", "The new tests fail at the base, the same way twice."],
  passes: ["not-reproduced", "The new tests already pass at the base."],
  stillFails: ["not-fixed", "The new tests fail at the base and do not pass at the head."],
  breaks: ["breaks-others", "The new tests now pass, but other tests fail or no longer run."],
  noTests: ["no-tests", "The change adds no test and changes none."],

  flakyBefore: ["flaky", "Two runs of the new tests at the base disagree."],
  flakyAfter: ["flaky", "Runs of the new tests at the head disagree."],
  flakySuite: ["flaky", "Two runs of the whole suite at the head disagree on which tests fail."],

  missing: ["inconclusive", "At the base the new tests fail only for want of a module or an export."],
  notInstalled: ["inconclusive", "The new tests' result may turn on a dependency that could not be fetched."],
  unloadable: ["inconclusive", "At the base the new tests fail to load or crash outside any test."],
  faulty: ["inconclusive", "At the base the new tests fail on a mistake in the tests themselves."],
  offline: ["inconclusive", "The new tests need the network, which a proof does not have."],
  "reads-source": ["inconclusive", "The new tests read the changed source as text instead of running it."],
  neverRan: ["inconclusive", "The new tests were skipped, or the project's test command does not run them."],
  alreadyFailing: ["inconclusive", "The changed tests failed at the base before they were changed."],
  partlyFixed: ["inconclusive", "Some of the new tests pass at the head and others still fail."],
  slow: ["inconclusive", "The new tests time out at the base, and come too close to doing so at the head."],
  rewritten: [
    "inconclusive",
    "The build rewrites the new tests, so they differ between the base and the head.",
  ],
  removed: ["inconclusive", "The change removes a test that would fail at the head."],
  opaque: [
    "inconclusive",
    "The base's tests fail with the fix, and an exit code cannot say whether that was meant.",
  ],
  unchecked: [
    "inconclusive",
    "The base's version of the changed tests does not run to its end with the fix, so a break may be hidden.",
  ],
  apart: [
    "inconclusive",
    "With the fix, the test files pass one by one, but crash or take over a minute in one process, as the project runs them.",
  ],
  unfinished: ["inconclusive", "The suite hangs with and without the fix, so a break may be hidden."],
  weakened: ["inconclusive", "The fix breaks a test, which was edited to pass with or without it."],

  noCommand: ["environment-failed", "No test command was found; name one in the `test` setting."],
  control: ["environment-failed", "The control failed: no test passed at the base."],
  controlHung: [
    "environment-failed",
    "The control failed: the base's tests did not finish within the time limit.",
  ],
  install: ["environment-failed", "The install failed."],
  build: ["environment-failed", "The build failed."],
  services: ["environment-failed", "The command that starts the services failed."],
  reports: [
    "environment-failed",
    "The tests' reports are too large to read: over 32 MB for one, or 128 MB in all. Set `suite` to run fewer.",
  ],
} as const satisfies Record<string, readonly [VerdictKind, string]>;

export type Reason = keyof typeof reasons;
