/** From a tree's files and the settings to the scripts that install and build it. */
import { createHash } from "node:crypto";
import { posix } from "node:path";
import type { RegistryKind, Sandboxes } from "#lib/sandbox/sandbox.ts";
import { findBuild, findWholeBuild } from "./build.ts";
import { goRecipe } from "./go.ts";
import { findHooks } from "./hooks.ts";
import { type Manager, managerOf } from "./managers.ts";
import { nodeRecipe } from "./node.ts";
import { hasLockfile, lockfiles } from "./packages.ts";
import { pythonRecipe } from "./python.ts";
import { type Recipe, tools } from "./recipe.ts";
import { quote } from "./shell.ts";
import { watchSource } from "./source-use.ts";
import type { Survey } from "./survey.ts";
import { nodePin, toolchainNotes, wishesOf } from "./toolchain.ts";
import type { ProjectSettings, WorkspaceRequest } from "./types.ts";

export type Plan = {
  tree: string;
  /** The same for all trees that can share one installed environment. */
  key: string;
  /** Set when `key` is that of another tree. */
  isBorrowed?: boolean;
  install: string;
  /** Whether what the install leaves in the work tree can be deleted. */
  rebuilds: boolean;
  /** With none, the install has no network. */
  registries: RegistryKind[];
  /** Run before the build. One that fails only gives a note. */
  hooks: string[];
  build: string | null;
  /** The project's own build, whether or not its tests seem to need it. */
  wholeBuild: string | null;
  /** Whether `asOf` could change anything. */
  drifts: boolean;
  env: Record<string, string>;
  path: string[];
  /** By tool, with the `platform`. */
  versions: Record<string, string>;
  notes: string[];
};

export const hash = (value: unknown) => createHash("sha256").update(JSON.stringify(value)).digest("hex");

/** Many projects have a second language's manifest only for their docs or tools, so the tests decide. */
function recipesFor(survey: Survey, manager: Manager, project: ProjectSettings): Recipe[] {
  const paths = [...survey.files.keys()].filter(
    (path) => !/(^|\/)(node_modules|vendor|\w*fixtures?\w*)\//.test(path),
  );
  const has = (pattern: RegExp) => paths.some((path) => pattern.test(path));
  const hasPackage = survey.files.has("package.json");
  const hasJsTests = hasPackage && survey.imports.length > 0;
  const pythonManifest = has(/^(pyproject\.toml|setup\.(py|cfg)|requirements[\w-]*\.txt)$/);
  const pythonTests = has(/(^|\/)(test_[^/]*|[^/]*_test|tests?)\.py$/);
  const python = hasJsTests ? pythonManifest && pythonTests : pythonTests || (pythonManifest && !hasPackage);
  const go = hasJsTests
    ? survey.files.has("go.mod") && has(/_test\.go$/)
    : has(/(^|\/)go\.mod$/) && (!hasPackage || has(/_test\.go$/));
  const node =
    hasJsTests || (hasPackage && !python && !go) || /\b(npm|pnpm|yarn|bun)\b/.test(project.install ?? "");
  return [
    ...(node ? [nodeRecipe(survey, manager, project)] : []),
    ...(python ? [pythonRecipe(survey)] : []),
    ...(go ? [goRecipe(survey)] : []),
  ];
}

/** A command of the project's own may install in any folder, or run a script from the tree. */
function ownInstallInputs({ files }: Survey, command: string) {
  const named = new Set(command.split(/[\s;&|()<>'"=]+/).map((word) => posix.normalize(word)));
  const isManifest = (name: string) =>
    [...lockfiles, "package.json", "Makefile"].includes(name) || /requirements/.test(name);
  const elsewhere = /\b(cd|make|bash|sh|prefix|cwd|dir)\b|-C|\.\//.test(command);
  return [...files].filter(([path]) => named.has(path) || (elsewhere && isManifest(posix.basename(path))));
}

export async function planFor(
  survey: Survey,
  { project, focus, asOf }: WorkspaceRequest,
  sandboxes: Sandboxes,
): Promise<Plan> {
  const manager = managerOf(survey, project.toolchain);
  const recipes = recipesFor(survey, manager, project);
  const wishes = wishesOf(
    survey,
    recipes.map(({ tool }) => tool),
    project.toolchain,
    asOf,
  );
  const toolchain = await sandboxes.toolchain(
    Object.fromEntries([...wishes].map(([tool, { range }]) => [tool, range])),
  );
  const isNode = recipes.some(({ tool }) => tool === "node");

  const own = project.install;
  const ownInputs = own ? ownInstallInputs(survey, own) : [];
  const covered = [...recipes.flatMap((recipe) => recipe.covered), ...ownInputs.map(([path]) => path)];
  // JavaScript's comes last, since it ends with the source hidden.
  const usual = recipes.toReversed().map((recipe) => recipe.install);
  const installs = own === undefined ? usual : own ? [watchSource(covered, `bash -ec ${quote(own)}`)] : [];
  const isLocked = manager.name !== "npm" || hasLockfile(survey);
  const before = isLocked ? undefined : asOf;
  const install = [
    ...(before ? [`export npm_config_before=${before}`] : []),
    ...recipes.map((recipe) => recipe.prepare),
    ...installs,
  ].join("\n");
  const env = Object.assign({}, ...recipes.map((recipe) => recipe.env));
  const inputs = [recipes.map((recipe) => recipe.inputs), ownInputs];
  const registries = recipes.flatMap((recipe) => recipe.registry ?? []);
  return {
    tree: survey.tree,
    key: hash([install, env, inputs, toolchain, project.registries]),
    install,
    rebuilds: own === undefined && recipes.every((recipe) => recipe.rebuilds),
    registries: own === undefined || registries.length > 0 ? registries : ["npm", "pip", "go"],
    hooks: isNode && own !== "" ? findHooks(survey, manager) : [],
    build: (project.build ?? (isNode && findBuild(survey, manager, focus))) || null,
    wholeBuild: (isNode && findWholeBuild(survey, manager, focus)) || null,
    drifts: isNode && (!isLocked || !(project.toolchain?.node || nodePin(survey))),
    env,
    path: [`${tools}/bin`, ...recipes.flatMap((recipe) => recipe.path), ...toolchain.path],
    versions: toolchain.versions,
    notes: [
      ...(asOf
        ? [
            `The base does not work as installed today, so it ran as on ${asOf}, with Node ${toolchain.versions.node}${before ? " and the packages of that day" : ""}.`,
          ]
        : []),
      ...toolchainNotes(wishes, toolchain.versions, manager),
      ...(survey.files.has(".gitmodules") ? ["The repository's submodules were not checked out."] : []),
    ],
  };
}
