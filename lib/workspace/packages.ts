/** The packages of a JavaScript project, and what its installed environment depends on. */
import { posix } from "node:path";
import picomatch from "picomatch";
import semver from "semver";
import { parse } from "yaml";
import { z } from "zod";
import type { Recipe } from "./recipe.ts";
import type { Manifest, Survey } from "./survey.ts";

const globs = z.array(z.string());
const workspaceList = z
  .union([globs, z.object({ packages: globs }).transform(({ packages }) => packages)])
  .catch([]);

export function parseYaml(source: string | undefined): unknown {
  try {
    return parse(source ?? "");
  } catch {
    return undefined;
  }
}

/** An npm monorepo from before workspaces installs its packages with Lerna, or from a hook. */
export function impliedWorkspaces({ manifests, files }: Survey): string[] | undefined {
  const root = manifests.get(".");
  const hasOtherManager = [
    "pnpm-workspace.yaml",
    ...lockfiles.filter((name) => !name.endsWith(".json")),
  ].some((name) => files.has(name));
  const installsThem = files.has("lerna.json") || /install|bootstrap/.test(root?.scripts.postinstall ?? "");
  const hasPackages = [...manifests.keys()].some((folder) => /^packages\/[^/]+$/.test(folder));
  return !root?.workspaces && !hasOtherManager && installsThem && hasPackages ? ["packages/*"] : undefined;
}

/** The root package and its workspaces, by folder. Fixtures and examples have manifests too. */
export function packagesOf(survey: Survey): Map<string, Manifest> {
  const { manifests, heads } = survey;
  const patterns = [
    manifests.get(".")?.workspaces,
    parseYaml(heads.get("pnpm-workspace.yaml")),
    impliedWorkspaces(survey),
  ]
    .flatMap((list) => workspaceList.parse(list))
    .map((pattern) => pattern.replace(/^(!?)\.\//, "$1").replace(/\/$/, ""));
  const included = patterns.filter((pattern) => pattern && !pattern.startsWith("!"));
  const ignore = patterns.filter((pattern) => /^!./.test(pattern)).map((pattern) => pattern.slice(1));
  const isWorkspace = picomatch(included, { ignore });
  return new Map([...manifests].filter(([folder]) => folder === "." || isWorkspace(folder)));
}

export const ownerOf = (path: string, packages: Map<string, Manifest>) =>
  [...packages.keys()]
    .filter((folder) => `${path}/`.startsWith(`${folder}/`))
    .sort()
    .at(-1) ?? ".";

export const dependenciesOf = (manifest: Manifest) => ({
  ...manifest.peerDependencies,
  ...manifest.optionalDependencies,
  ...manifest.dependencies,
  ...manifest.devDependencies,
});

const installFields = [
  ...["name", "bin", "workspaces", "packageManager", "overrides", "resolutions", "pnpm", "installConfig"],
  ...[
    "dependenciesMeta",
    "peerDependenciesMeta",
    "trustedDependencies",
    "patchedDependencies",
    "catalog",
    "catalogs",
  ],
];
export const lockfiles = [
  "package-lock.json",
  "npm-shrinkwrap.json",
  "yarn.lock",
  "pnpm-lock.yaml",
  "bun.lock",
  "bun.lockb",
];
const installFiles = [
  ...lockfiles,
  ...["pnpm-workspace.yaml", ".pnpmfile.cjs", ".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml"],
  ...["patches", ".yarn/patches", ".yarn/plugins", ".yarn/releases"],
];

/** The folders of the repository that a package manager is told to copy, where it would else link them. */
function copiedByRequest({ heads }: Survey, packages: Map<string, Manifest>): string[] {
  const settings = `${heads.get(".npmrc")}${heads.get("pnpm-workspace.yaml")}`;
  const injects =
    /inject-?workspace-?packages\W+true/i.test(settings) ||
    [...packages.values()].some(({ dependenciesMeta }) =>
      /"injected":true/.test(JSON.stringify(dependenciesMeta)),
    );
  const used = new Set([...packages.values()].flatMap((manifest) => Object.keys(dependenciesOf(manifest))));
  const injected = [...packages].filter(([, { name = "" }]) => injects && used.has(name));
  const overrides = ["overrides", "resolutions", "pnpm"].map((field) => packages.get(".")?.[field]);
  const replaced = `${JSON.stringify(overrides)}${settings}`.matchAll(/(?:\bfile:|:"(?=\.\.?\/))([^\s"']+)/g);
  return [
    ...injected.map(([folder]) => folder),
    ...[...replaced].map(([, path = ""]) => posix.join(path, ".")),
  ];
}

export function installInputs(survey: Survey, copiesFolders: boolean): Pick<Recipe, "inputs" | "covered"> {
  const packages = packagesOf(survey);
  const workspaces = [...packages].filter(([folder]) => folder !== ".");
  const versions = new Map(workspaces.map(([, { name, version }]) => [name, version]));
  const copied = copiedByRequest(survey, packages);
  const copies = copiesFolders || /install-links\W+true/.test(survey.heads.get(".npmrc") ?? "");

  const manifests = [...packages].map(([folder, manifest]) => {
    const { dependencies, devDependencies, optionalDependencies, peerDependencies } = manifest;
    const groups = [dependencies, devDependencies, optionalDependencies, peerDependencies].map((group) =>
      Object.entries(group).map(([name, range]) => {
        const local = /^(?:file:|(?=\.\.?(?:\/|$)))(.*)/.exec(range)?.[1];
        if (local && (copies || /\.t(ar\.)?gz$/.test(local))) copied.push(posix.join(folder, local, "."));
        else if (local) copied.push(posix.join(folder, local, "package.json"));
        // A release moves a workspace's version and the ranges that name it together; the link stays.
        return [name, semver.satisfies(versions.get(name) ?? "", range) ? "linked" : range];
      }),
    );
    return [folder, groups, installFields.map((field) => manifest[field])];
  });

  const patches = [...survey.files.keys()].filter(
    (path) => path.endsWith(".patch") && !/test|fixture/.test(path),
  );
  const covered = [...installFiles, ...patches, ...copied]
    .map((path) => path.replace(/\/$/, ""))
    .filter((path) => !/^(\/|\.\.)/.test(path));
  const isCovered = (path: string) =>
    covered.some((local) => local === "." || path === local || path.startsWith(`${local}/`));
  const files = [...survey.files]
    .filter(([path]) => isCovered(path))
    .map(([path, hash]) => [path, (path === "package-lock.json" && survey.npmLockDigest) || hash]);
  // A manifest that does not parse has to reach the package manager, which says what is wrong.
  const broken = packages.has(".") ? null : survey.files.get("package.json");
  return { inputs: { manifests, files, broken }, covered };
}

export const hasLockfile = ({ files }: Survey) => lockfiles.some((file) => files.has(file));
