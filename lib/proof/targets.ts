/** Chooses the smallest part of the tests that a row can run. */
import { posix } from "node:path";
import { isInside } from "./packages.ts";
import type { Plan, PlannedSuite, TestFile } from "./plan.ts";
import type { Run, Test } from "./results.ts";
import { isExitCode } from "./runners/command.ts";
import { runners } from "./runners/runners.ts";
import { isNamedAsTest, isSupportPath, isTypeTest } from "./test-paths.ts";

/** One of the plan's suites: these files of it, or all. */
export type Target = { suite: number; files?: string[] | undefined };

export function suitesFor(plan: Plan, role: PlannedSuite["role"], files?: string[]): Target[] {
  return plan.suites.flatMap((suite, index) => {
    const own = files?.filter((file) => isInside(suite.dir, `${file}/`));
    return suite.role !== role || own?.length === 0 ? [] : [{ suite: index, files: own }];
  });
}

/** The name under which a suite reports the tests of a file. A snapshot stands for its test. */
export function unitOf(suite: Pick<PlannedSuite, "runner"> | undefined, path: string): string {
  const file = path.replace(/__snapshots__\/(.*)\.snap$/, "$1");
  const toUnit = suite && runners[suite.runner].unitOf;
  return toUnit && !isSupportPath(file) ? toUnit(file) : file;
}

/** The changed files themselves, unless one of them is a fixture or a helper that any test may use. */
export function targetsOf(plan: Plan, changed: TestFile[], whole: Target[], control: Run): Target[] {
  const files = changed.filter(
    ({ path }) => !isTypeTest(path) || control.tests.some((test) => test.file === path),
  );
  const chosen = whole.map(({ suite }) => {
    const planned = plan.suites[suite];
    const known = new Set(control.tests.filter((test) => test.suite === suite).map((test) => test.file));
    const own = files.filter(({ path, is }) => {
      const isNew = is === "added" && isInside(planned?.dir ?? ".", path);
      return known.has(unitOf(planned, path)) || (isNew && resembles(path, [...known], planned));
    });
    return { suite, own, files: [...new Set(own.map(({ path }) => unitOf(planned, path)))] };
  });
  const isPlaced = (file: TestFile) => chosen.some(({ own }) => own.includes(file));
  if (plan.changesHarness || !files.every(isPlaced)) return whole;
  return chosen.filter(({ files }) => files.length > 0).map(({ suite, files }) => ({ suite, files }));
}

function resembles(path: string, known: string[], suite: PlannedSuite | undefined): boolean {
  if (suite?.runner === "go") return path.endsWith("_test.go");
  const isLike = (other: string) =>
    posix.extname(other) === posix.extname(path) &&
    isNamedAsTest(other) === isNamedAsTest(path) &&
    posix.dirname(other) === posix.dirname(path);
  return !isSupportPath(path) && known.some(isLike);
}

/** The part of `targets` that holds these tests. */
export function narrowTo(tests: Test[], targets: Target[]): Target[] {
  // A plain script may need what an earlier step has made.
  if (tests.some(isExitCode)) return targets;
  return targets.flatMap((target) => {
    const files = [...new Set(tests.filter(({ suite }) => suite === target.suite).map(({ file }) => file))];
    if (files.length === 0) return [];
    return target.files || files.includes("") ? [target] : [{ suite: target.suite, files }];
  });
}
