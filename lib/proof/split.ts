/** Splits a change into its tests and the rest, and says how to lay either half over the base. */
import { posix } from "node:path";
import type { Changes } from "#lib/workspace/types.ts";
import type { Change } from "./changes.ts";
import type { Tree } from "./inspect.ts";
import { isSameManifest, parseManifest, runnerSettingsOf, withTestsOf } from "./manifest.ts";
import { isRunnerConfig } from "./test-paths.ts";

export type Half = Required<Pick<Changes, "paths" | "files">>;

export type Split = {
  tests: Change[];
  /** Runner settings and setup files. They go with the tests, so that they can never be the fix. */
  harness: Change[];
  source: Change[];
  /** The new tests without the fix. */
  before: Half;
  /** The fix without the new tests. */
  oldTests: Half;
};

const lockfile = /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?)$/;
const testRequirements = /(^|\/)(requirements[-_/](dev|tests?)|(dev|tests?)[-_]requirements)\.txt$/;

/** The files whose part is already known. `guards` are the scripts that check for breaks. */
type Named = Record<"tests" | "harness" | "guards", string[]>;

export function split(changes: Change[], base: Tree, named: Named): Split {
  const setupFiles = [...named.harness, ...setupFilesOf(base)].map(withoutEnding);
  const isHarness = ({ path, after }: Change) =>
    isRunnerConfig(path) ||
    setupFiles.includes(withoutEnding(path)) ||
    (/(^|\/)vite\.config\.\w+$/.test(path) && /\btest\s*:/.test(after?.text ?? ""));

  const tests = changes.filter(({ path }) => !isRunnerConfig(path) && named.tests.includes(path));
  const harness = changes.filter((change) => !tests.includes(change) && isHarness(change));
  const rest = changes.filter((change) => !tests.includes(change) && !harness.includes(change));

  const manifests = rest.flatMap((change) => splitManifest(change) ?? []);
  // A lockfile that also moves the project's own dependencies may hold the fix.
  const lockFollowsTests =
    manifests.some((manifest) => manifest.movesDevDependencies) &&
    !manifests.some((manifest) => manifest.movesDependencies);
  const shared = rest.filter(
    (change) =>
      testRequirements.test(change.path) ||
      (lockfile.test(change.path) && lockFollowsTests) ||
      manifests.some((manifest) => manifest.change === change && manifest.isOnlyForTests),
  );
  const reconfigured = manifests.filter((manifest) => manifest.oldTests);

  return {
    tests,
    harness: [...harness, ...reconfigured.map((manifest) => manifest.change)],
    source: rest.filter((change) => !shared.includes(change)),
    before: {
      paths: [...tests, ...harness, ...shared].map(({ path }) => path),
      files: manifests.flatMap((manifest) => manifest.before ?? []),
    },
    oldTests: {
      paths: rest.map(({ path }) => path).filter((path) => !named.guards.includes(path)),
      files: manifests.flatMap((manifest) => manifest.oldTests ?? []),
    },
  };
}

function splitManifest(change: Change) {
  if (posix.basename(change.path) !== "package.json") return undefined;
  const [old, next] = [parseManifest(change.before?.text), parseManifest(change.after?.text)];
  if (!old || !next) return undefined;
  const differs = (key: string) => JSON.stringify(old[key]) !== JSON.stringify(next[key]);
  const asFile = (manifest: object) => {
    return { path: change.path, base64: Buffer.from(JSON.stringify(manifest, null, 2)).toString("base64") };
  };
  const before = withTestsOf(old, next);
  const oldTests = { ...next, ...runnerSettingsOf(old) };
  const isOnlyForTests = isSameManifest(before, next);
  return {
    change,
    isOnlyForTests,
    movesDevDependencies: differs("devDependencies"),
    movesDependencies: ["dependencies", "optionalDependencies", "overrides", "resolutions", "pnpm"].some(
      differs,
    ),
    before: isOnlyForTests || isSameManifest(before, old) ? undefined : asFile(before),
    oldTests: isSameManifest(oldTests, next) ? undefined : asFile(oldTests),
  };
}

const withoutEnding = (path: string) => path.replace(/\.[cm]?[jt]sx?$/, "");

/** The files that a runner's settings load ahead of the tests. */
function setupFilesOf(base: Tree): string[] {
  const setting =
    /\b(?:setupFiles\w*|globalSetup|testEnvironment|require|preload)["']?\s*[:=]\s*(\[[^\]]*\]|\S+)/g;
  return [...base.files].flatMap(([path, { text = "" }]) => {
    const manifest = posix.basename(path) === "package.json" && parseManifest(text);
    const settings = manifest
      ? JSON.stringify(runnerSettingsOf(manifest), null, 1)
      : isRunnerConfig(path)
        ? text
        : "";
    return [...settings.matchAll(setting)]
      .flatMap(([, value = ""]) => value.replaceAll("<rootDir>", ".").match(/[\w./-]+/g) ?? [])
      .map((file) => posix.join(posix.dirname(path), file));
  });
}
