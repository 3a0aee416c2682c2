/** Takes the runners out of a test script, and leaves its linters, coverage checks and audits behind. */
import { posix } from "node:path";
import { dependenciesOf } from "./manifest.ts";
import type { Packages } from "./packages.ts";
import { recognize } from "./recognize.ts";
import { matchingFiles } from "./runners/discover.ts";
import type { RunnerName, Suite } from "./runners/runner.ts";
import { type Invocation, invocationsOf, withoutCoverage } from "./scripts.ts";
import { quote, unquote } from "./shell.ts";

export function suiteOf(runner: RunnerName, dir: string, ...words: string[]): Suite {
  return { runner, dir, env: [], words, paths: [], prepare: [] };
}

export const invocationsIn = (dir: string, script: string, packages: Packages) =>
  invocationsOf(script, dir, (folder) => packages.get(folder));

export function suitesOfScripts(dir: string, packages: Packages, tests: string[]): Suite[] {
  const scripts = packages.get(dir)?.scripts ?? {};
  const isOffline = (name: string) => !/watch|e2e|browser|update|debug|bench|perf|dev|ui|deno|bun/.test(name);
  const names = Object.keys(scripts).filter((name) => /^(tests?|unit)\b/.test(name) && isOffline(name));
  const found = [...new Set(["test", "test:unit", "unit", ...names])].map((name) => {
    const script = [scripts[`pre${name}`], scripts[name]].filter(Boolean).join("\n");
    // The workspace has already run the compiler if the tests need what it writes.
    const steps = invocationsIn(dir, script, packages).filter(({ words }) => words[0] !== "tsc");
    return runnersAmong(steps, tests);
  });
  return found.find((suites) => suites.length > 0) ?? [];
}

/** Where no script names a known runner. */
export function suitesByGuess(dir: string, packages: Packages): Suite[] {
  const manifest = packages.get(dir);
  const steps = invocationsIn(dir, manifest?.scripts?.test ?? "", packages)
    .filter((step) => !isCheck(step))
    .map((step) => ({ ...step, words: withoutCoverage(step.words) }));
  const known = (["vitest", "jest", "mocha", "ava", "tap", "uvu", "jasmine"] as const).find((name) =>
    dependenciesOf(manifest).includes(name),
  );
  if (known && !steps.some(({ words }) => words[0] === "node")) return [suiteOf(known, dir, known)];
  // Each step that runs tests counts alone, so that one which needs the network does not fail the others.
  const first = steps.findIndex(({ words }) => words.some((word) => /test|spec/.test(word)));
  if (first >= 0) {
    const prepare = steps.slice(0, first).map((step) => asShell(step, "."));
    // An earlier step may be a check as well as preparation, so it also guards against a break.
    const suites = steps.map((step) => ({ ...suiteOf("command", dir, asShell(step, dir)), prepare }));
    return suites.map((suite, at): Suite => (at < first ? { ...suite, isGuard: true } : suite));
  }
  return steps.length > 0
    ? [suiteOf("command", dir, steps.map((step) => asShell(step, dir)).join(" && "))]
    : [];
}

export function suitesOfCommand(command: string, packages: Packages, tests: string[]): Suite[] {
  const steps = invocationsIn(".", command, packages);
  const suites = runnersAmong(steps, tests);
  if (suites.length > 0) return suites;
  // The head may have rewritten its scripts, so those of the base are spelled out.
  const callsScripts = JSON.stringify(steps) !== JSON.stringify(invocationsIn(".", command, new Map()));
  const spelledOut = steps.filter((step) => !isCheck(step)).map((step) => asShell(step, "."));
  return [suiteOf("command", ".", callsScripts && spelledOut.length > 0 ? spelledOut.join(" && ") : command)];
}

/** The folders in which a package's `test` script runs anything but checks. */
export function testedFolders(dir: string, packages: Packages): string[] {
  return invocationsIn(dir, packages.get(dir)?.scripts?.test ?? "", packages)
    .filter((step) => recognize(step) || !isCheck(step))
    .map((step) => step.dir);
}

function runnersAmong(steps: Invocation[], tests: string[]): Suite[] {
  const firstRunner = steps.findIndex(recognize);
  if (firstRunner < 0) return [];
  const prepare = steps
    .slice(0, firstRunner)
    .filter((step) => !isCheck(step))
    .map((step) => asShell(step, "."));
  const starts = steps.flatMap((step) => recognize(step) ?? []);
  // Benchmarks and fuzzers take long, and give another result each time.
  const measures = (start: Suite) =>
    start.paths.length > 0 &&
    start.paths.every((path) => /\b(perf|bench|benchmarks?|fuzz)\b/.test(path)) &&
    !namesAny(start, tests);
  const alike = Map.groupBy(starts, (start) => {
    const first = measures(start) && starts.find(({ runner }) => runner === start.runner);
    const { runner, dir, env, paths } = first || start;
    return JSON.stringify([runner, dir, env, paths]);
  });
  const suites = [...alike.values()].flatMap(([suite, ...later]): Suite[] => {
    if (!suite) return [];
    const repeats = later.map(({ words, paths }) => [...words, ...paths].join(" "));
    const hasGeneralRun = starts.some(
      ({ runner, dir, paths }) => runner === suite.runner && dir === suite.dir && paths.length === 0,
    );
    const isGuard = hasGeneralRun && suite.paths.length > 0 && !namesAny(suite, tests);
    return [{ ...suite, prepare, ...(isGuard && { isGuard }), ...(later.length > 0 && { repeats }) }];
  });
  const commands = steps
    .slice(firstRunner)
    .filter((step) => !recognize(step))
    .map(withoutNpx)
    .filter((step) => !isCheck(step))
    .map(
      (step): Suite => ({ ...suiteOf("command", step.dir, asShell(step, step.dir)), prepare, isGuard: true }),
    );
  return [...suites, ...commands];
}

/** Some runners take a path as a pattern, and others as any part of a file's name. */
function namesAny({ dir, paths }: Suite, files: string[]): boolean {
  const names = paths.map(unquote).filter(Boolean);
  const patterns = names.map((name) => posix.join(dir, name));
  return (
    files.some((file) => names.some((name) => file.includes(name))) ||
    matchingFiles(patterns, files).length > 0
  );
}

/** The installed programs are on the path, and no other could be fetched. */
function withoutNpx(step: Invocation): Invocation {
  const programAt = step.words.findIndex((word) => !/^(npx$|-)/.test(word));
  return programAt > 0 ? { ...step, words: step.words.slice(programAt) } : step;
}

const check =
  /lint|^(prettier|biome|xo|(semi|ts-)?standard|aud|audit|knip|attw|tsd|tstyche|check-dts|flow|size-limit|dprint|oxfmt|cspell|evalmd|depcheck|codecov|coveralls|echo|date|exit|turbo|lerna|nx|npm|npx|pnpm|yarn|playwright|karma|ruff|mypy|flake8)$/;

function isCheck({ words }: Invocation): boolean {
  const program = posix.basename(unquote(words[0] ?? ""));
  return check.test(program) || words.some((word) => /^(--noEmit|check-coverage|report|vet)$/.test(word));
}

function asShell({ dir, env, words }: Invocation, from: string): string {
  const command = [...env, ...words].join(" ");
  return dir === from ? command : `(cd ${quote(posix.relative(`/${from}`, `/${dir}`))} && ${command})`;
}
