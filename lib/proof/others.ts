/** The suite row: nothing that passed has broken, been silenced, or been edited to hide a break. */
import { type Judgement, type Judging, notesOn, runAll, type Trial } from "./judging.ts";
import { isInside } from "./packages.ts";
import type { Plan } from "./plan.ts";
import { asSeenIn } from "./red-green.ts";
import {
  fileOf,
  hasHung,
  hasTimedOut,
  idOf,
  inRun,
  inSameFile,
  passedIn,
  type Run,
  type Test,
  titleOf,
  withStatus,
} from "./results.ts";
import { isExitCode } from "./runners/command.ts";
import { runners } from "./runners/runners.ts";
import { type Target, targetsOf, unitOf } from "./targets.ts";
import { isNamedAsTest } from "./test-paths.ts";

export type Baseline = { whole: Target[]; control: Run; before: Run; fixed: Test[]; limitMs: number };

export function* othersHold(plan: Plan, baseline: Baseline): Judging<Judgement> {
  const { whole, control, before, fixed, limitMs } = baseline;
  const trial = (name: string): Trial => ({ name, row: "suite", targets: whole, limitMs });
  const oldTests = oldTestsTrial(plan, baseline);
  const [first, old] = yield* oldTests ? runAll(trial("suite"), oldTests) : runAll(trial("suite"));

  const broken = brokenIn(first, baseline, plan);
  const relapsedIn = (run: Run) => fixed.filter((test) => inRun(run, test)?.status === "failed");
  const isRepeated =
    relapsedIn(first).length === 0 && broken.some((test) => inRun(first, test)?.status === "failed");
  // All of it again, since a break may show only after other tests.
  const [suite] = isRepeated ? yield* runAll(trial("suite-2")) : [first];

  const relapsed = relapsedIn(suite).map(titleOf);
  const twice = new Set(brokenIn(suite, baseline, plan).map(idOf));
  const steady = broken.filter((test) => twice.has(idOf(test)));
  if (relapsed.length > 0)
    return { reason: "flakyAfter", notes: notesOn("Passed alone and failed in the suite", relapsed) };
  if (steady.length > 0) return { reason: "breaks", broken: steady };
  // The first run has had to share the machine with the control.
  if (twice.size > 0 || !broken.every((test) => hasTimedOut(test) && passedIn(suite, test)))
    return { reason: "flakySuite", notes: notesOn("Failed only once", broken.map(titleOf)) };

  const isJoined = (run: Run, target: Target) => run.joined?.includes(target.suite);
  if (whole.some((target) => isJoined(control, target) && !isJoined(suite, target)))
    return { reason: "apart" };

  // Such a hang was there at the base too. The tests after it have run on neither side.
  const hung = suite.tests.filter(hasHung);
  const isShared = ({ suite }: Test) => runners[plan.suites[suite]?.runner ?? "command"].sharesProcess;
  if (hung.some(isShared)) return { reason: "unfinished", broken: hung };

  const gone = withStatus(control, "passed").filter((test) => !inRun(suite, test));
  const isRerun = ({ suite, file }: Test) =>
    oldTests?.targets.some((target) => target.suite === suite && (target.files?.includes(file) ?? true));
  const lapsed = withStatus(control, "passed").filter((test) => {
    const run = old && isRerun(test) ? old : suite;
    return inRun(run, test) ? !passedIn(run, test) : !inRun(suite, test) && hasShrunk(test, control, run);
  });
  const asOld = (tests: Test[]) => tests.map((test) => asSeenIn(old ?? suite, test));

  if (lapsed.some(isExitCode)) return { reason: "opaque", broken: asOld(lapsed) };
  const removed = lapsed.filter((test) => !inRun(suite, test));
  if (removed.length > 0) return { reason: "removed", broken: asOld(removed) };
  // A test that expects the new behaviour fails without the fix. One that passes either way may be gutted.
  // mocha gives a test that is defined after an `await` to whichever file is loading then.
  const wasRed = ({ suite, name }: Test) =>
    fixed.some((red) => red.suite === suite && `${red.name}` === `${name}`);
  const passesBoth = (test: Test) =>
    passedIn(before, test) || (inSameFile(before, test).length === 0 && !wasRed(test));
  const { edited = [], changed = [] } = Object.groupBy(lapsed, (test) =>
    passesBoth(test) ? "edited" : "changed",
  );
  const loosened = edited.filter((test) => !isAdjusted(test, plan));
  if (loosened.length > 0) return { reason: "weakened", broken: asOld(loosened) };
  // Tests that the old run never reached may be broken, and their edits may hide it.
  const stopped = (old?.tests ?? []).filter((test) => test.unnamed && !inRun(control, test));
  if (stopped.length > 0) return { reason: "unchecked", broken: stopped };
  if (old?.failedAt) return { reason: "unchecked", logTail: old.logTail };

  const outside = fixed.filter(
    (test) => !test.unnamed && whole.some((target) => target.suite === test.suite) && !inRun(suite, test),
  );
  const notes = [
    ...notesOn("Hangs with and without the fix, so the rest of its file did not run", hung.map(titleOf)),
    ...notesOn("Timed out once, and passed when the suite ran again", broken.map(titleOf)),
    ...notesOn("Changed expectation", changed.map(titleOf)),
    ...notesOn("Broken by the fix, and adjusted to pass with or without it", edited.map(titleOf)),
    ...notesOn("Removed or renamed", gone.map(titleOf)),
    ...notesOn("Not run by the project's own test command", outside.map(titleOf)),
  ];
  return { reason: "proven", notes };
}

const isAdjusted = ({ suite, file, name }: Test, { clues, suites }: Plan) =>
  clues.adjusted.some((edit) => unitOf(suites[suite], edit.file) === file && name.at(-1) === edit.title);

/** The base's version of every test that the change's edits to the tests could have reached. */
export function oldTestsTrial(
  plan: Plan,
  { whole, control, limitMs }: Omit<Baseline, "before" | "fixed">,
): Trial | undefined {
  const edited = plan.testFiles.filter(({ is, path }) => is !== "added" || !isNamedAsTest(path));
  const reached = targetsOf(plan, edited, whole, control).flatMap(({ suite, files }) => {
    const atBase = files?.filter((file) =>
      control.tests.some((test) => test.suite === suite && test.file === file),
    );
    return atBase?.length === 0 ? [] : [{ suite, files: atBase }];
  });
  const targets = whole.flatMap((target) => {
    const suite = plan.suites[target.suite];
    const isExposed =
      suite &&
      ((plan.editsGuards && suite.role === "guard") ||
        (runners[suite.runner].sharesProcess &&
          plan.testFiles.some(({ path }) => isInside(suite.dir, path))));
    return isExposed ? [target] : reached.filter((other) => other.suite === target.suite);
  });
  return targets.length > 0 ? { name: "old-tests", row: "old-tests", targets, limitMs } : undefined;
}

function brokenIn(suite: Run, { control, before }: Baseline, plan: Plan): Test[] {
  const stoppedAtBase = new Set(control.tests.filter(({ unnamed }) => unnamed).map(fileOf));
  const failing = withStatus(suite, "failed").filter((test) => {
    const was = inRun(control, test) ?? inRun(before, test);
    return was ? was.status !== "failed" : !stoppedAtBase.has(fileOf(test));
  });
  const silenced = withStatus(control, "passed").filter((test) => {
    const now = inRun(suite, test);
    if (now) return now.status === "skipped";
    // uvu does not report the tests that it skips.
    const isMarked = plan.clues.skipped.some(
      ({ file, title }) => file === test.file && title === test.name.at(-1),
    );
    if (plan.clues.addsOnly || isMarked) return true;
    return hasShrunk(test, control, suite) && !mayBeRemoved(test, plan, control);
  });
  return [...failing, ...silenced.map((test) => asSeenIn(suite, test))];
}

/** A file that has as many tests as before has only renamed some, as it does if a name holds a date. */
function hasShrunk(test: Test, from: Run, to: Run): boolean {
  const count = (run: Run) => inSameFile(run, test).filter(({ status }) => status === "passed").length;
  return count(to) < count(from);
}

/** Whether the change deleted lines from the test's file, or from a fixture that it may come from. */
function mayBeRemoved(test: Test, plan: Plan, control: Run): boolean {
  return plan.testFiles.some(({ path, losesLines }) => {
    const unit = unitOf(plan.suites[test.suite], path);
    return losesLines && (unit === test.file || !control.tests.some(({ file }) => file === unit));
  });
}
