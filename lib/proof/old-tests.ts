/** The base's tests on the head's source: no test was edited or removed to hide a break. */
import { workTree } from "#lib/sandbox/sandbox.ts";
import { type Judgement, notesOn, type Trial } from "./judging.ts";
import type { Baseline } from "./others.ts";
import { isInside } from "./packages.ts";
import type { Plan } from "./plan.ts";
import { asSeenIn } from "./red-green.ts";
import {
  hasShrunk,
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
import { targetsOf, unitOf } from "./targets.ts";
import { isNamedAsTest } from "./test-paths.ts";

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

/** `suite` is the run at the head, and `old` that of the old tests, if any were edited. */
export function editsHold(plan: Plan, baseline: Baseline, suite: Run, old: Run | undefined): Judgement {
  const { control, before, fixed } = baseline;
  const rerun = oldTestsTrial(plan, baseline)?.targets ?? [];
  const isRerun = ({ suite, file }: Test) =>
    rerun.some((target) => target.suite === suite && (target.files?.includes(file) ?? true));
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
  const misplaced = fixed.filter((red) => !inRun(suite, red));
  const wasRed = (test: Test) =>
    misplaced.some((red) => red.suite === test.suite && `${red.name}` === `${test.name}`);
  const passesBoth = (test: Test) =>
    passedIn(before, test) || (inSameFile(before, test).length === 0 && !wasRed(test));
  const { edited = [], changed = [] } = Object.groupBy(lapsed, (test) =>
    passesBoth(test) ? "edited" : "changed",
  );
  const loosened = asOld(edited).filter((test) => !isAdjusted(test, plan) && !lackedFixture(test, plan));
  if (loosened.length > 0) return { reason: "weakened", broken: loosened };
  // Tests that the old run never reached may be broken, and their edits may hide it.
  const stopped = (old?.tests ?? []).filter((test) => test.unnamed && !inRun(control, test));
  if (stopped.length > 0) return { reason: "unchecked", broken: stopped };
  if (old?.failedAt) return { reason: "unchecked", logTail: old.logTail };

  const gone = withStatus(control, "passed").filter((test) => !inRun(suite, test));
  const notes = [
    ...notesOn("Changed expectation", changed.map(titleOf)),
    ...notesOn("Broken by the fix, and adjusted to pass with or without it", edited.map(titleOf)),
    ...notesOn("Removed or renamed", gone.map(titleOf)),
  ];
  return { reason: "proven", notes };
}

const isAdjusted = ({ suite, file, name }: Test, { clues, suites }: Plan) =>
  clues.adjusted.some((edit) => unitOf(suites[suite], edit.file) === file && name.at(-1) === edit.title);

/** With the fix, an untouched test gets as far as reading a file that the change adds for it. */
function lackedFixture({ file, message = "" }: Test, { testFiles }: Plan): boolean {
  const absent = /^Error: ENOENT: .* '(.*)'$/m.exec(message)?.[1];
  const isUntouched = file !== "" && testFiles.every(({ path }) => path !== file);
  return isUntouched && testFiles.some(({ path, is }) => is === "added" && absent === `${workTree}/${path}`);
}
