/** Finds, from the base's own files, how the project runs the tests that a change concerns. */
import { posix } from "node:path";
import type { ProjectSettings } from "#lib/workspace/types.ts";
import type { Change } from "./changes.ts";
import type { Tree } from "./inspect.ts";
import { dependenciesOf, type Manifest, parseManifest } from "./manifest.ts";
import { recognize } from "./recognize.ts";
import { isScript } from "./runners/discover.ts";
import type { RunnerName, Suite } from "./runners/runner.ts";
import { type Invocation, invocationsOf } from "./scripts.ts";
import { quote, unquote } from "./shell.ts";
import { isTestPath, isTypeTest } from "./test-paths.ts";

export type Packages = Map<string, Manifest>;

export function packagesOf(tree: Tree): Packages {
  const found = [...tree.files].flatMap(([path, { text }]) => {
    const manifest = posix.basename(path) === "package.json" && parseManifest(text);
    return manifest ? [[posix.dirname(path), manifest] as const] : [];
  });
  // A package inside a test folder is a fixture, unless it has tests of its own to run.
  const isFixture = (dir: string) => /fixture|(^|\/)(examples?|templates?|node_modules)(\/|$)/.test(dir);
  return new Map(
    found.filter(([dir, { scripts }]) => !isFixture(dir) && (!isTestPath(`${dir}/-`) || scripts?.test)),
  );
}

export const isInside = (dir: string, path: string) => dir === "." || path.startsWith(`${dir}/`);

/** The folders that hold a path, nearest first. */
export function foldersAbove(path: string): string[] {
  const dir = posix.dirname(path);
  return dir === "." ? [dir] : [dir, ...foldersAbove(dir)];
}

export function suiteOf(runner: RunnerName, dir: string, ...words: string[]): Suite {
  return { runner, dir, env: [], words, paths: [], prepare: [] };
}

export function findSuites(base: Tree, changed: string[], project: ProjectSettings): Suite[] {
  const packages = packagesOf(base);
  const tests = changed.filter(isTestPath);
  if (project.test) return suitesOfCommand(project.test, packages, tests);

  const nearest = (path: string, marks: string[]) =>
    foldersAbove(path).find((dir) => marks.some((mark) => base.files.has(posix.join(dir, mark))));
  const others = tests.flatMap((path) => {
    if (path.endsWith(".py")) {
      const dir = nearest(path, ["pyproject.toml", "setup.py", "setup.cfg", "pytest.ini"]) ?? ".";
      return [suiteOf("pytest", dir, "python3", "-m", "pytest")];
    }
    const module = !isScript(path) && nearest(path, ["go.mod"]);
    return module ? [suiteOf("go", module, "go", "test")] : [];
  });
  if (others.length === 0 && packages.size === 0 && !tests.some(isScript)) {
    return [...base.files.keys()].some((path) => /^tests?\/.*\.py$/.test(path))
      ? [suiteOf("pytest", ".", "python3", "-m", "pytest")]
      : [];
  }

  const javaScript =
    others.length > 0 && !tests.some(isScript) ? [] : suitesOfPackages(packages, changed, project);
  return [...new Map([...others, ...javaScript].map((suite) => [JSON.stringify(suite), suite])).values()];
}

function suitesOfPackages(packages: Packages, changed: string[], { suite }: ProjectSettings): Suite[] {
  const tests = changed.filter(isTestPath);
  const ownerOf = (path: string) => foldersAbove(path).find((dir) => packages.has(dir)) ?? ".";
  const dirs = new Set([...tests, ...changed.filter((path) => ownerOf(path) !== ".")].map(ownerOf));
  if (tests.length === 0) dirs.add(".");
  // A set's iterator also visits what is added on the way, which makes this transitive.
  for (const dir of dirs) {
    for (const [other, manifest] of packages) {
      const dependsOnIt = dependenciesOf(manifest).includes(packages.get(dir)?.name ?? "");
      if (suite === "all" || (suite === undefined && dir !== "." && dependsOnIt)) dirs.add(other);
    }
  }
  return [...dirs].flatMap((dir) => {
    const above = foldersAbove(posix.join(dir, "package.json"));
    const first = (find: (dir: string) => Suite[]) => above.map(find).find((suites) => suites.length > 0);
    const ownsTests = tests.some((path) => ownerOf(path) === dir);
    return (
      first((folder) => suitesOfScripts(folder, packages, tests)) ??
      (ownsTests
        ? (first((folder) => suitesByGuess(folder, packages)) ?? [suiteOf("node", dir, "node", "--test")])
        : [])
    );
  });
}

const invocationsIn = (dir: string, script: string, packages: Packages) =>
  invocationsOf(script, dir, (folder) => packages.get(folder)?.scripts ?? {});

function suitesOfScripts(dir: string, packages: Packages, tests: string[]): Suite[] {
  const scripts = packages.get(dir)?.scripts ?? {};
  const isOffline = (name: string) => !/watch|e2e|browser|update|debug|bench|perf|dev|ui|deno|bun/.test(name);
  const names = Object.keys(scripts).filter((name) => /^(tests?|unit)\b/.test(name) && isOffline(name));
  const found = [...new Set(["test", "test:unit", "unit", ...names])].map((name) => {
    const script = [scripts[`pre${name}`], scripts[name]].filter(Boolean).join("\n");
    return runnersAmong(invocationsIn(dir, script, packages), tests);
  });
  return found.find((suites) => suites.length > 0) ?? [];
}

/** Where no script names a known runner. */
function suitesByGuess(dir: string, packages: Packages): Suite[] {
  const manifest = packages.get(dir);
  const steps = invocationsIn(dir, manifest?.scripts?.test ?? "", packages).filter((step) => !isCheck(step));
  const known = (["vitest", "jest", "mocha", "ava", "tap"] as const).find((name) =>
    dependenciesOf(manifest).includes(name),
  );
  if (known && !steps.some(({ words }) => words[0] === "node")) return [suiteOf(known, dir, known)];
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

function runnersAmong(steps: Invocation[], tests: string[]): Suite[] {
  const firstRunner = steps.findIndex(recognize);
  const prepare = steps.slice(0, firstRunner).filter((step) => !isCheck(step));
  const suites = steps.flatMap((step) => recognize(step) ?? []);
  const isPartOf = (suite: Suite, other: Suite) => {
    const isSameTool = other.runner === suite.runner && other.dir === suite.dir;
    if (!isSameTool || other === suite) return false;
    if (`${other.paths}` === `${suite.paths}`)
      return suites.indexOf(other) < suites.indexOf(suite) && `${other.env}` === `${suite.env}`;
    return (
      other.paths.length === 0 &&
      !suite.paths.some((path) => tests.some((test) => test.includes(unquote(path))))
    );
  };
  return suites
    .filter((suite) => !suites.some((other) => isPartOf(suite, other)))
    .map((suite) => ({ ...suite, prepare: prepare.map((step) => asShell(step, ".")) }));
}

const check =
  /lint|^(prettier|biome|xo|(semi|ts-)?standard|aud|audit|knip|attw|tsd|tstyche|flow|size-limit|dprint|oxfmt|cspell|evalmd|depcheck|codecov|coveralls|echo|date|exit|turbo|lerna|nx|npm|npx|pnpm|yarn|playwright|karma|ruff|mypy|flake8)$/;

function isCheck({ words }: Invocation): boolean {
  const program = posix.basename(unquote(words[0] ?? ""));
  return check.test(program) || words.some((word) => /^(--noEmit|check-coverage|report|vet)$/.test(word));
}

function asShell({ dir, env, words }: Invocation, from: string): string {
  const command = [...env, ...words].join(" ");
  return dir === from ? command : `(cd ${quote(posix.relative(`/${from}`, `/${dir}`))} && ${command})`;
}

/** The type checker for changed TypeScript tests, whether or not the project's own script runs it. */
export function findTypeSuite(base: Tree, tests: Change[]): Suite | undefined {
  const packages = packagesOf(base);
  const typed = tests.filter(({ path, after }) => after && /\.[cm]?tsx?$/.test(path)).map(({ path }) => path);
  const file = typed.find(isTypeTest) ?? typed[0];
  const dirs = file ? foldersAbove(file).filter((dir) => packages.has(dir)) : [];
  const uses = (name: string) => dirs.some((dir) => dependenciesOf(packages.get(dir)).includes(name));
  const [dir = "."] = dirs;
  if (uses("tsd") && tests.some(({ after }) => /from ["']tsd["']/.test(after?.text ?? ""))) {
    const steps = Object.values(packages.get(dir)?.scripts ?? {}).flatMap((script) =>
      invocationsIn(dir, script, packages),
    );
    return suiteOf("tsd", dir, ...(steps.find(({ words }) => words[0] === "tsd")?.words ?? ["tsd"]));
  }
  return uses("typescript") ? suiteOf("tsc", dir, "tsc") : undefined;
}
