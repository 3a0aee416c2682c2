/** Everything about a change that can be known without running it. */
import { posix } from "node:path";
import { type Change, changesOf } from "./changes.ts";
import { type Clues, findClues } from "./clues.ts";
import { stockCompiler } from "./compiler.ts";
import { testsAmong } from "./imports.ts";
import type { Inspection } from "./inspect.ts";
import { notesOn } from "./judging.ts";
import { foldersAbove, packagesOf } from "./packages.ts";
import { matchingFiles } from "./runners/discover.ts";
import type { Suite } from "./runners/runner.ts";
import { splitCommands, unquote } from "./shell.ts";
import { type Half, split } from "./split.ts";
import { findSuites, findTypeSuite, packagesLeftOut } from "./suites.ts";
import { isSupportPath } from "./test-paths.ts";
import { suiteOf } from "./test-scripts.ts";
import type { ProofRequest } from "./types.ts";

export type TestFile = { path: string; is: "added" | "changed" | "deleted"; losesLines: boolean };

export type PlannedSuite = Suite & {
  /** A `script` and a `types` check show the bug, a `guard` that nothing else broke, and `tests` both. */
  role: "tests" | "guard" | "script" | "types";
};

export type Plan = {
  baseTree: string;
  headTree: string;
  baseTime: number;
  testFiles: TestFile[];
  changedFolders: string[];
  addsTests: boolean;
  changesSource: boolean;
  changesHarness: boolean;
  /** Whether the change edits a file that a `guard` runs. */
  editsGuards: boolean;
  suites: PlannedSuite[];
  /** The files or folders that the control and the suite are limited to, if they are. */
  scope: string[] | undefined;
  before: Half;
  oldTests: Half;
  clues: Clues;
  /** Set where the runs can share compiled files. It names the compiler's settings. */
  compiler: string | undefined;
  /** Notes on the project's tests that no run covers. */
  leftOut: string[];
};

export function makePlan(inspection: Inspection, request: ProofRequest): Plan {
  const { base, head } = inspection;
  const changes = changesOf(inspection);
  const touched = { changed: changes.map(({ path }) => path), tests: testsAmong(changes, inspection) };
  const found = findSuites(base, touched, request.project);
  const script = request.script
    ? { suite: suiteOf("command", ".", request.script.command), files: request.script.files }
    : scriptIn(
        found.filter(({ isGuard }) => !isGuard),
        changes,
      );
  const all =
    script && !request.script ? findSuites(base, touched, { ...request.project, test: undefined }) : found;
  const regular = all.filter(({ isGuard }) => !isGuard);
  const guards = all.filter(({ isGuard }) => isGuard);

  const isPlain = ({ runner }: Suite) => runner === "command";
  const guardFiles = guards.flatMap((suite) =>
    isPlain(suite)
      ? filesNamedBy(suite)
          .slice(0, 1)
          .filter((path) => touched.changed.includes(path))
      : matchingFiles(filesRunBy(suite), touched.changed),
  );
  const halves = split(changes, base, {
    tests: [
      ...touched.tests,
      ...(script?.files ?? []),
      ...regular.filter(isPlain).flatMap(filesNamedBy).slice(0, 1),
    ],
    harness: regular.filter((suite) => !isPlain(suite)).flatMap(filesNamedBy),
    guards: guardFiles,
  });
  const { tests, source } = halves;
  const testFiles = tests.map(
    ({ path, before, after, losesLines }): TestFile => ({
      path,
      is: !after ? "deleted" : before ? "changed" : "added",
      losesLines,
    }),
  );
  const typeSuite = findTypeSuite(base, tests);
  const suites: PlannedSuite[] = regular.map((suite) => ({ ...suite, role: "tests" }));
  if (script) suites.push({ ...script.suite, role: "script" });
  else if (typeSuite) suites.push({ ...typeSuite, role: "types" });
  // Last, since a step may clean up what a runner needs.
  if (source.length > 0 && request.project.suite !== "changed")
    suites.push(...guards.map((suite): PlannedSuite => ({ ...suite, role: "guard" })));

  const oldHashes = new Set(tests.map(({ before }) => before?.hash));
  const gains = ({ after, added }: Change) =>
    after !== undefined && !oldHashes.has(after.hash) && (added.length > 0 || after.text === undefined);
  return {
    baseTree: base.hash,
    headTree: head.hash,
    baseTime: inspection.baseTime,
    testFiles,
    changedFolders: [...new Set(touched.changed.map((path) => posix.dirname(path)))],
    addsTests: tests.some(gains),
    changesSource: source.length > 0,
    changesHarness: halves.harness.length > 0,
    editsGuards: guardFiles.length > 0,
    suites,
    scope: scopeOf(inspection, request, testFiles, source),
    before: halves.before,
    oldTests: halves.oldTests,
    clues: findClues(tests, source),
    compiler: stockCompiler(inspection, suites),
    leftOut: [
      ...notesOn(
        "Left out, as it starts the same runner again",
        all.flatMap(({ repeats = [] }) => repeats),
      ),
      ...notesOn(
        "This package's own test script was not run",
        request.project.test ? [] : packagesLeftOut(base, all),
      ),
    ],
  };
}

/** The files that a suite's command runs or preloads. */
function filesNamedBy({ dir, env, words, runner }: Suite): string[] {
  const preloads = env.flatMap(
    (setting) => /^NODE_OPTIONS=(.*)/s.exec(unquote(setting))?.[1]?.split(/\s+/) ?? [],
  );
  const names = [...splitCommands(words.join(" ")).flat(), ...preloads]
    .map((word) => unquote(word).replace(/^--[\w-]+=/, ""))
    .flatMap((word) => (word === "make" ? ["Makefile"] : /^(?!-).*[./]/.test(word) ? [word] : []));
  return runner === "pytest" || runner === "go" ? [] : names.map((name) => posix.join(dir, name));
}

const filesRunBy = ({ dir, paths }: Suite) => paths.map((path) => posix.join(dir, unquote(path)));

/** A test command that runs a file which the change adds has nothing to run at the base. */
function scriptIn([suite]: Suite[], changes: Change[]) {
  if (!suite) return undefined;
  const isPlain = suite.runner === "command";
  const named = isPlain ? filesNamedBy(suite) : filesRunBy(suite);
  const files = changes.filter(({ path, before }) => !before && named.includes(path)).map(({ path }) => path);
  return files.length > 0 && (isPlain || files.length === named.length) ? { suite, files } : undefined;
}

function scopeOf({ base }: Inspection, { project }: ProofRequest, tests: TestFile[], source: Change[]) {
  const paths = tests.map(({ path }) => path);
  if (project.suite === "packages" && source.length > 0) {
    const packages = packagesOf(base);
    const touched = [...paths, ...source.map(({ path }) => path)];
    const dirs = touched.flatMap(
      (path) => foldersAbove(path).find((dir) => dir !== "." && packages.has(dir)) ?? [],
    );
    return dirs.length > 0 && paths.every((path) => dirs.some((dir) => path.startsWith(`${dir}/`)))
      ? [...new Set(dirs)]
      : undefined;
  }
  // With no fix, nothing can have broken, and the control only has to show that the runner works.
  if ((project.suite !== "changed" && source.length > 0) || paths.some(isSupportPath)) return undefined;
  if (tests.some(({ is }) => is === "changed")) return paths;
  const [first = ""] = paths;
  const isBeside = (path: string) =>
    posix.dirname(path) === posix.dirname(first) &&
    path.replace(/^.*\/[^.]*/, "") === first.replace(/^.*\/[^.]*/, "");
  const neighbour = [...base.files.keys()].find(isBeside);
  return neighbour ? [...paths, neighbour] : undefined;
}
