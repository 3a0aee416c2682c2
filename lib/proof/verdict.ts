/** From a plan and its runs to a verdict. */
import { type Judgement, type Judging, runAll } from "./judging.ts";
import { oldTestsTrial } from "./old-tests.ts";
import { othersHold } from "./others.ts";
import { isInside } from "./packages.ts";
import type { Plan } from "./plan.ts";
import { type Outcome, redThenGreen } from "./red-green.ts";
import { inRun, type Run, withStatus } from "./results.ts";
import { suitesFor, type Target, targetsOf } from "./targets.ts";
import { isTypeTest } from "./test-paths.ts";

const noRun: Run = { tests: [], command: "", ms: 0, logTail: "" };

/** Generous, because only a hang should reach it, and the machine may be busy. */
const limitAfter = (control: Run) => 60_000 + 4 * control.ms;

export function* judge(plan: Plan): Judging<Judgement> {
  if (!plan.addsTests) return { reason: "noTests" };
  const present = plan.testFiles.filter(({ is }) => is !== "deleted");
  const script = suitesFor(plan, "script");
  const onlyTypes = suitesFor(plan, "types").length > 0 && present.every(({ path }) => isTypeTest(path));
  const needsRunner = script.length === 0 && !onlyTypes;
  if (needsRunner && suitesFor(plan, "tests").length === 0) return { reason: "noCommand" };

  const { control, whole, notes } = needsRunner || plan.changesSource ? yield* runControl(plan) : noControl;
  const main = whole.filter(({ suite }) => plan.suites[suite]?.role === "tests");
  const holdsTests = ({ suite }: Target) =>
    present.some(({ path }) => isInside(plan.suites[suite]?.dir ?? ".", path));
  if (needsRunner && !main.some(holdsTests)) {
    const hung = control.tests.some(({ hasHung }) => hasHung);
    const [failure] = withStatus(control, "failed");
    const logTail = [control.logTail, failure?.message].find(Boolean) ?? "The test command found no tests.";
    return { reason: hung ? "controlHung" : "control", logTail };
  }

  const limitMs = limitAfter(control);
  const oldTests = plan.changesSource && oldTestsTrial(plan, { whole, control, limitMs });
  if (oldTests) yield [{ ...oldTests, isForecast: true }];
  const targets = script.length > 0 ? script : targetsOf(plan, present, main, control);
  let outcome: Outcome = { reason: "neverRan" };
  if (!onlyTypes) outcome = yield* redThenGreen(plan, { label: "", targets, control, limitMs });
  // The new tests may belong to a script that was left out.
  const isLeftOut = ({ suite }: Target) =>
    plan.suites[suite]?.runner === "command" && !targets.some((target) => target.suite === suite);
  if (outcome.reason === "passes" && script.length === 0 && suitesFor(plan, "tests").some(isLeftOut))
    outcome = { ...outcome, reason: "neverRan" };
  // A runner that compiles its tests reports a type error as a file that does not load.
  const isTypeError =
    outcome.reason === "unloadable" &&
    outcome.failedBefore?.some(({ message = "" }) => /\bTS\d{4}\b/.test(message));
  if (isTypeError || (!outcome.failedBefore && outcome.reason !== "flakyBefore")) {
    // That a test now compiles says nothing of checks that were meant to run, and never did.
    const unrun = isTypeError
      ? []
      : plan.clues.meantToRun.filter((path) => !outcome.passedFiles?.includes(path));
    outcome = (yield* checkTypes(plan, onlyTypes, outcome.passedFiles?.includes("") ? [] : unrun)) ?? outcome;
  }

  const { before = noRun, after, passedFiles: _, ...judgement } = outcome;
  const baseline = { whole, control, before, fixed: judgement.failedBefore ?? [], limitMs };
  const others =
    judgement.reason === "proven" && whole.length > 0 ? yield* othersHold(plan, baseline) : undefined;
  if (judgement.reason === "proven" && !others)
    notes.push("The project has no working test suite, so nothing shows that no other test broke.");
  if (others?.reason === "proven") notes.push(...plan.leftOut);
  return { ...judgement, ...others, notes: [...(judgement.notes ?? []), ...(others?.notes ?? []), ...notes] };
}

type Control = { control: Run; whole: Target[]; notes: string[] };

const noControl: Control = { control: noRun, whole: [], notes: [] };

/** `whole` is the suites that work at the base. */
function* runControl(plan: Plan): Judging<Control> {
  const works = (run: Run) => (target: Target) =>
    withStatus(run, "passed").some(({ suite }) => suite === target.suite);
  const guards = suitesFor(plan, "guard");
  if (plan.scope) {
    const part = suitesFor(plan, "tests", plan.scope);
    const targets = [...part, ...guards];
    const [control] = yield* runAll({ name: "control-part", row: "control", targets });
    const notes = plan.changesSource
      ? [`As the settings ask, the suite was limited to: ${plan.scope.join(", ")}`]
      : [];
    if (part.length > 0 && part.every(works(control)))
      return { control, whole: targets.filter(works(control)), notes };
  }
  const targets = [...suitesFor(plan, "tests"), ...guards];
  if (targets.length === 0) return { ...noControl, notes: [] };
  const [control] = yield* runAll({ name: "control", row: "control", targets });
  const idle = targets
    .filter((target) => !works(control)(target))
    .flatMap(({ suite }) => plan.suites[suite] ?? []);
  const notes = idle.map(
    ({ words, dir }) => `Left out, as it passes no test at the base: ${words.join(" ")} in ${dir}`,
  );
  return { control, whole: targets.filter(works(control)), notes };
}

/** A test that passes at run time may still fail to compile, where the bug is in the types. */
function* checkTypes(plan: Plan, onlyTypes: boolean, unrun: string[]): Judging<Outcome | undefined> {
  const files = plan.testFiles.filter(
    ({ path, is }) => is !== "deleted" && /\.[cm]?tsx?$/.test(path) && !unrun.includes(path),
  );
  const targets = suitesFor(
    plan,
    "types",
    files.map(({ path }) => path),
  );
  const isMeant = onlyTypes || plan.clues.assertsTypes;
  if (targets.length === 0 || (!isMeant && !plan.changesSource)) return undefined;

  const [control] = yield* runAll({ name: "types-control", row: "control", targets });
  const outcome = yield* redThenGreen(plan, {
    label: "types-",
    targets,
    control,
    limitMs: limitAfter(control),
  });
  const { before = noRun, after = noRun } = outcome;
  const broken = withStatus(after, "failed").filter((test) => !inRun(before, test) && !inRun(control, test));
  const notes = ["The evidence is the type checker's: each diagnostic counts as a failing test."];
  if (broken.length > 0) return { ...outcome, reason: "breaks", broken, notes };
  // A type error that a test did not set out to show, and that the change leaves, is the test's own.
  const counts = onlyTypes || outcome.reason === "proven" || (isMeant && outcome.before);
  return counts ? { ...outcome, notes } : undefined;
}
