/** The before and after rows: the same tests fail twice without the fix and pass twice with it. */
import { excuseFor } from "./excuses.ts";
import { type Judgement, type Judging, notesOn, runAll, type Trial } from "./judging.ts";
import type { Plan } from "./plan.ts";
import {
  failedIn,
  hasTimedOut,
  inRun,
  inSameFile,
  passedIn,
  type Run,
  type Test,
  titleOf,
  withStatus,
} from "./results.ts";
import { narrowTo, type Target, unitOf } from "./targets.ts";
import { isNamedAsTest, isTypeTest } from "./test-paths.ts";

export type Experiment = { label: string; targets: Target[]; control: Run; limitMs: number };

/** The reason is `proven` if both rows hold. `passedFiles` is set where the new tests pass at the base. */
export type Outcome = Judgement & { before?: Run; after?: Run; passedFiles?: string[] };

export function* redThenGreen(
  plan: Plan,
  { label, targets, control, limitMs }: Experiment,
): Judging<Outcome> {
  const trial = (row: Trial["row"], round: number, targets: Target[]): Trial => {
    return { name: `${label}${row}-${round}`, row, targets, limitMs };
  };
  const newFailures = (run: Run) =>
    withStatus(run, "failed").filter((test) => {
      const isElsewhere = test.unnamed === "diagnostic" && !isInChangedFile(test, plan);
      return !isElsewhere && !failedIn(control, test);
    });

  // After a run of the whole suite, the repeat can keep to the files that failed.
  const isNarrow = targets.every(({ suite, files }) => files || plan.suites[suite]?.runner === "command");
  const first = trial("before", 1, targets);
  const [before, early] = yield* isNarrow ? runAll(first, trial("before", 2, targets)) : runAll(first);
  const seen = newFailures(before);
  let focus = seen.length > 0 ? narrowTo(seen, targets) : targets;
  const [second] = early ? [early] : yield* runAll(trial("before", 2, focus));
  // A test may be reported under a file that does not run it.
  const wasMissed = !early && seen.some((test) => !test.unnamed && !inRun(second, test));
  if (wasMissed) focus = targets;
  const [again] = wasMissed ? yield* runAll(trial("before", 3, focus)) : [second];

  const isSteady = (test: Test) =>
    inRun(second, test)?.status !== "passed" && [before, again].every((run) => failedIn(run, test));
  const failures = seen.filter(isSteady);
  // An old test's slip is no part of the evidence, if it was only slow or the change leaves it alone.
  const isBystander = (test: Test) =>
    (hasTimedOut(test) || (test.file !== "" && !isEdited(test, plan, before))) &&
    passedIn(control, test) &&
    (passedIn(before, test) || passedIn(again, test));
  const unsteady = [...seen, ...newFailures(again)].filter(
    (test) => !isSteady(test) && !(failures.length > 0 && isBystander(test)),
  );
  if (unsteady.length > 0) {
    return {
      reason: "flakyBefore",
      repeat: focus,
      notes: notesOn("Failed only once", unsteady.map(titleOf)),
    };
  }
  if (failures.length === 0) {
    const reason = whyNoFailure(plan, control, before);
    const passed = reason === "passes" ? withStatus(before, "passed") : [];
    return { reason, repeat: focus, passedFiles: [...new Set(passed.map(({ file }) => file))] };
  }

  const failedBefore = failures.filter((test) => !excuseFor(test, plan, before.lacks));
  const [excuse] = failures.flatMap((test) => excuseFor(test, plan, before.lacks) ?? []);
  if (excuse && failedBefore.length === 0) return { reason: excuse, failedBefore: failures, repeat: focus };
  const red = { failedBefore, repeat: focus, before };
  if (!plan.changesSource) return { ...red, reason: "reproduced" };

  const [after, afterAgain] = yield* runAll(trial("after", 1, focus), trial("after", 2, focus));
  if (after.digest !== before.digest) return { ...red, reason: "rewritten" };
  // Leaving a dependency out, or getting it back, can turn a test green as well as any fix.
  if (new Set(before.lacks).symmetricDifference(new Set(after.lacks)).size > 0)
    return { ...red, reason: "notInstalled" };
  const wavering = failures.filter((test) => passedIn(after, test) !== passedIn(afterAgain, test));
  if (wavering.length > 0) {
    return { ...red, reason: "flakyAfter", notes: notesOn("Passed only once", wavering.map(titleOf)) };
  }

  // A crash at the base keeps the tests after it from running, so they first show up here.
  const hasHung = failures.some(({ unnamed }) => unnamed === "hang");
  const latecomers = after.tests.filter((test) => {
    const isUnproven = test.status === "failed" || (hasHung && test.status === "skipped");
    return isUnproven && !test.unnamed && !inRun(control, test) && !inRun(before, test);
  });
  const unfixed = [...failures.filter((test) => !passedIn(after, test)), ...latecomers];
  // An old test that needs the network passes in no proof, though a crash may have kept it from the control.
  const isOffline = (test: Test) =>
    test.file !== "" && !isInChangedFile(test, plan) && excuseFor(test, plan) === "offline";
  const stillFailing = unfixed
    .map((test) => asSeenIn(after, test))
    .filter((test) => inRun(control, test) || !isOffline(test));
  if (!failedBefore.some((test) => passedIn(after, test)))
    return { ...red, reason: "stillFails", stillFailing };
  if (stillFailing.length > 0) return { ...red, reason: "partlyFixed", stillFailing };
  if (before.ms >= limitMs && after.ms > limitMs / 2) return { ...red, reason: "slow" };
  return { ...red, reason: "proven", after };
}

/** A test with the message that says why it did not pass in a run. */
export function asSeenIn(run: Run, test: Test): Test {
  const seen = inRun(run, test);
  if (seen?.status === "failed") return seen;
  const stopper = [test, { ...test, file: "" }]
    .flatMap((place) => inSameFile(run, place))
    .find(({ unnamed }) => unnamed);
  const message = seen ? "It was skipped." : `It did not run.\n${stopper?.message ?? ""}`.trim();
  return { ...test, message };
}

function isInChangedFile(test: Test, plan: Plan): boolean {
  return plan.testFiles.some(({ path }) => unitOf(plan.suites[test.suite], path) === test.file);
}

/** An edit that cannot be tied to a test by its title may reach any test of the file. */
function isEdited(test: Test, plan: Plan, run: Run): boolean {
  const edits = plan.clues.edited.filter(({ file }) => unitOf(plan.suites[test.suite], file) === test.file);
  const names = new Set(inSameFile(run, test).flatMap(({ name }) => name));
  const isPlaced = edits.length > 0 && edits.every(({ title }) => names.has(title));
  return isPlaced ? edits.some(({ title }) => test.name.includes(title)) : isInChangedFile(test, plan);
}

function whyNoFailure(plan: Plan, control: Run, before: Run): Judgement["reason"] {
  const fresh = before.tests.filter((test) => !inRun(control, test));
  if (fresh.some(({ status }) => status === "passed")) return "passes";
  if (fresh.length > 0) return "neverRan";

  const changed = before.tests.filter((test) => !test.file || isInChangedFile(test, plan));
  if (changed.some(({ status }) => status === "failed")) return "alreadyFailing";
  if (changed.some(({ status }) => status === "passed")) return "passes";
  const paths = plan.testFiles.filter(({ is }) => is !== "deleted").map(({ path }) => path);
  const areFixtures =
    !paths.every(isTypeTest) && !paths.some((path) => isNamedAsTest(path) && !isTypeTest(path));
  return areFixtures && withStatus(before, "passed").length > 0 ? "passes" : "neverRan";
}
