/** The suite row: nothing that passed has broken or been silenced. */
import { type Judgement, type Judging, notesOn, runAll, type Trial } from "./judging.ts";
import { editsHold, oldTestsTrial } from "./old-tests.ts";
import type { Plan } from "./plan.ts";
import { asSeenIn } from "./red-green.ts";
import {
  failedIn,
  fileOf,
  hasShrunk,
  hasTimedOut,
  idOf,
  inRun,
  passedIn,
  type Run,
  type Test,
  titleOf,
  withStatus,
} from "./results.ts";
import { isExitCode } from "./runners/command.ts";
import { runners } from "./runners/runners.ts";
import { type Target, unitOf } from "./targets.ts";

export type Baseline = { whole: Target[]; control: Run; before: Run; fixed: Test[]; limitMs: number };

export function* othersHold(plan: Plan, given: Baseline): Judging<Judgement> {
  const { whole, fixed, limitMs } = given;
  const trial = (name: string, row: Trial["row"] = "suite"): Trial => ({
    name,
    row,
    targets: whole,
    limitMs,
  });
  const oldTests = oldTestsTrial(plan, given);
  const [first, old] = yield* oldTests ? runAll(trial("suite"), oldTests) : runAll(trial("suite"));

  const relapsedIn = (run: Run) => fixed.filter((test) => failedIn(run, test));
  const isRepeated =
    relapsedIn(first).length === 0 && brokenIn(first, given, plan).some((test) => failedIn(first, test));
  // All of it again, since a break may show only after other tests. The control shows what fails by chance.
  const [suite, controlAgain] = isRepeated
    ? yield* runAll(trial("suite-2"), trial("control-2", "control"))
    : [first, given.control];
  const erratic = withStatus(given.control, "passed").filter(
    (test) => !isExitCode(test) && [first, suite].some((run) => failsAlike(test, run, controlAgain)),
  );
  const control = withFailed(given.control, erratic);
  const baseline = { ...given, control };
  const broken = brokenIn(first, baseline, plan);

  const relapsed = relapsedIn(suite).map(titleOf);
  const twice = new Set(brokenIn(suite, baseline, plan).map(idOf));
  // A file that stops early at the base too, now here and now there, shows nothing about the fix.
  const isUnreached = (test: Test) =>
    inRun(control, test) && !inRun(controlAgain, test) && !inRun(suite, test);
  const steady = broken.filter((test) => twice.has(idOf(test)) && !isUnreached(test));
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
  const hung = suite.tests.filter(({ hasHung }) => hasHung);
  const isShared = ({ suite }: Test) => runners[plan.suites[suite]?.runner ?? "command"].sharesProcess;
  if (hung.some(isShared)) return { reason: "unfinished", broken: hung };

  const edits = editsHold(plan, baseline, suite, old);
  if (edits.reason !== "proven") return edits;

  const outside = fixed.filter(
    (test) => !test.unnamed && whole.some((target) => target.suite === test.suite) && !inRun(suite, test),
  );
  const notes = [
    ...notesOn("Hangs with and without the fix, so the rest of its file did not run", hung.map(titleOf)),
    ...notesOn("Timed out once, and passed when the suite ran again", broken.map(titleOf)),
    ...notesOn("Does not pass reliably at the base, so it counts against nobody", erratic.map(titleOf)),
    ...(edits.notes ?? []),
    ...notesOn("Not run by the project's own test command", outside.map(titleOf)),
  ];
  return { reason: "proven", notes };
}

/** A time or a size differs from one failure to the next. */
function failsAlike(test: Test, one: Run, other: Run): boolean {
  const gist = (run: Run) =>
    inRun(run, test)
      ?.message?.split("\n", 1)[0]
      ?.replace(/[\d.]+/g, "0");
  return failedIn(one, test) && failedIn(other, test) && gist(one) === gist(other);
}

function withFailed(run: Run, failed: Test[]): Run {
  const tests = run.tests.map((test): Test => (failed.includes(test) ? { ...test, status: "failed" } : test));
  return { ...run, tests };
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

/** Whether the change deleted lines from the test's file, or from a fixture that it may come from. */
function mayBeRemoved(test: Test, plan: Plan, control: Run): boolean {
  return plan.testFiles.some(({ path, losesLines }) => {
    const unit = unitOf(plan.suites[test.suite], path);
    return losesLines && (unit === test.file || !control.tests.some(({ file }) => file === unit));
  });
}
