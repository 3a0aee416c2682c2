/** Finds, from the base's own files, how the project runs the tests that a change concerns. */
import { posix } from "node:path";
import { reachable } from "#lib/config/reachable.ts";
import type { ProjectSettings } from "#lib/workspace/types.ts";
import { withBorpFiles } from "./borp.ts";
import type { Change } from "./changes.ts";
import type { Tree } from "./inspect.ts";
import { dependenciesOf } from "./manifest.ts";
import { foldersAbove, type Packages, packagesOf } from "./packages.ts";
import { isScript } from "./runners/discover.ts";
import type { Suite } from "./runners/runner.ts";
import { isTypeTest } from "./test-paths.ts";
import {
  invocationsIn,
  suiteOf,
  suitesByGuess,
  suitesOfCommand,
  suitesOfScripts,
  testedFolders,
} from "./test-scripts.ts";

/** Every path that a change touches, and those of them that belong to the tests. */
export type Touched = { changed: string[]; tests: string[] };

export const findSuites = (base: Tree, touched: Touched, project: ProjectSettings) =>
  suitesAsWritten(base, touched, project).map((suite) => withBorpFiles(suite, base));

function suitesAsWritten(base: Tree, touched: Touched, project: ProjectSettings): Suite[] {
  const packages = packagesOf(base);
  const { tests } = touched;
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
    others.length > 0 && !tests.some(isScript) ? [] : suitesOfPackages(packages, touched, project);
  return [...new Map([...others, ...javaScript].map((suite) => [JSON.stringify(suite), suite])).values()];
}

function suitesOfPackages(
  packages: Packages,
  { changed, tests }: Touched,
  { suite }: ProjectSettings,
): Suite[] {
  const ownerOf = (path: string) => foldersAbove(path).find((dir) => packages.has(dir)) ?? ".";
  // In a monorepo, a changeset or a setting at the root is no change to the root's package.
  const isCode = (path: string) =>
    ownerOf(path) !== "." || (isScript(path) && !/(^|\/)\.|\.config\./.test(path));
  const owners =
    tests.length > 0 ? [...tests, ...changed.filter(isCode)].map(ownerOf) : [".", ...changed.map(ownerOf)];
  const dirs = reachable(owners, (dir) =>
    [...packages].flatMap(([other, manifest]) => {
      const dependsOnIt = dependenciesOf(manifest).includes(packages.get(dir)?.name ?? "");
      return suite === "all" || (suite === undefined && dependsOnIt) ? [other] : [];
    }),
  );
  // The root's tests can use any workspace without declaring it.
  if (suite === undefined && changed.length > tests.length) dirs.add(".");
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

/** The packages whose own `test` script is not among the suites. */
export function packagesLeftOut(base: Tree, suites: Suite[]): string[] {
  const packages = packagesOf(base);
  const isRun = (folder: string) => suites.some(({ dir }) => dir === folder);
  return [...packages.keys()].filter((dir) => !isRun(dir) && !testedFolders(dir, packages).every(isRun));
}

/** The type checker for changed TypeScript tests, whether or not the project's own script runs it. */
export function findTypeSuite(base: Tree, tests: Change[]): Suite | undefined {
  const packages = packagesOf(base);
  const typed = tests.filter(({ path, after }) => after && /\.[cm]?tsx?$/.test(path)).map(({ path }) => path);
  const file = typed.find(isTypeTest) ?? typed[0];
  const dirs = file ? foldersAbove(file).filter((dir) => packages.has(dir)) : [];
  const uses = (name: string) => dirs.some((dir) => dependenciesOf(packages.get(dir)).includes(name));
  const [dir = "."] = dirs;
  const isImported = (name: string) =>
    uses(name) && tests.some(({ after }) => new RegExp(`from ["']${name}["']`).test(after?.text ?? ""));
  // Its assertions mean nothing to the compiler alone.
  if (isImported("tstyche")) return suiteOf("command", dir, "tstyche");
  if (isImported("tsd")) {
    const steps = Object.values(packages.get(dir)?.scripts ?? {}).flatMap((script) =>
      invocationsIn(dir, script, packages),
    );
    return suiteOf("tsd", dir, ...(steps.find(({ words }) => words[0] === "tsd")?.words ?? ["tsd"]));
  }
  return uses("typescript") ? suiteOf("tsc", dir, "tsc") : undefined;
}
