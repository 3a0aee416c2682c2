/** Finds the packages whose built files the tests load. */
import { posix } from "node:path";
import ignore from "ignore";
import { reachable } from "#lib/config/reachable.ts";
import { dependenciesOf, ownerOf } from "./packages.ts";
import type { Manifest, Survey } from "./survey.ts";

const endings = [
  "",
  ...["js", "ts", "tsx", "jsx", "mjs", "cjs", "json"].flatMap((end) => [`.${end}`, `/index.${end}`]),
];

const targetsOf = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(targetsOf);

/** Tells whether a path, as an import would give it, is made by a build. */
export function builtPaths({ files, heads }: Survey): (path: string) => boolean {
  const ignored = [...heads]
    .filter(([file]) => posix.basename(file) === ".gitignore")
    .map(([file, rules]) => ({ prefix: file.slice(0, -".gitignore".length), rules: ignore().add(rules) }));
  const isIgnored = (path: string) =>
    ignored.some(({ prefix, rules }) => {
      const relative = path.startsWith(prefix) && path.slice(prefix.length);
      return relative && ignore.isPathValid(relative) && rules.ignores(relative);
    });
  const sources = [...files.keys()].filter((path) => /(^|\/)src\//.test(path));
  const sourceParents = new Set(sources.map((path) => path.slice(0, `/${path}`.indexOf("/src/"))));

  return (path) => {
    if (/(^|\/)node_modules\//.test(path) || path.startsWith("..")) return false;
    const stems = [path, path.replace(/js(x?)$/, "ts$1"), path.replace(/js$/, "tsx")];
    const isTracked = stems.some((stem) => endings.some((end) => files.has(posix.normalize(stem + end))));
    const [, parent = "", folder] = /^(.*?\/)??(dist|lib|build|out|cjs|esm)(?:\/|$)/.exec(path) ?? [];
    const isOutput = folder !== undefined && !/(^|\/)(src|tests?|__tests__)\//.test(parent);
    // Some projects commit what they build, and a fix to the source does not always update it.
    if (isTracked) return isOutput && sourceParents.has(parent);
    return isOutput || [path, `${path}.js`, `${path}/index.js`].some(isIgnored);
  };
}

/** ts-jest's usual mapper only takes `.js` off relative imports. */
const endingMapper = /moduleNameMapper"?:\s*\{\s*(["'])(?:(?!\1).)*\1:\s*["']\$1["'],?\s*\}/g;

/** Whether the test runner is set up to load other packages from their source. */
const mapsToSource = ({ heads }: Survey) =>
  [...heads].some(
    ([file, text]) =>
      /(jest|vite|vitest)\.|package\.json/.test(file) &&
      /\balias"?:|moduleNameMapper|tsconfigPaths|conditions:/.test(text.replace(endingMapper, "")),
  );

/** Their folders, each after those that it depends on. */
export function packagesToBuild(survey: Survey, packages: Map<string, Manifest>, tested = ["."]): string[] {
  const imports = survey.imports.filter(({ file }) =>
    tested.some((dir) => dir === "." || file.startsWith(`${dir}/`)),
  );
  const isBuilt = builtPaths(survey);
  const folders = new Map([...packages].map(([folder, { name }]) => [name, folder]));
  const owner = (path: string) => ownerOf(path, packages);
  const hasBuiltEntry = (folder: string) => {
    const { exports, main = "index.js" } = packages.get(folder) ?? {};
    const targets = targetsOf(exports ?? main).filter((target) => !target.endsWith(".json"));
    // Declarations count only in a package that has nothing else.
    const code = targets.filter((target) => !/\.d\.[cm]?ts$/.test(target));
    return (code.length > 0 ? code : targets).some((target) => isBuilt(posix.join(folder, target)));
  };
  const uses = (folder: string, pick: (manifest: Manifest) => object = dependenciesOf) => {
    const manifest = packages.get(folder);
    return Object.keys(manifest ? pick(manifest) : {}).flatMap((name) => folders.get(name) ?? []);
  };
  const runsOn = (folder: string, other: string) =>
    reachable([folder], (one) => uses(one, ({ dependencies }) => dependencies)).has(other);

  const byName = !mapsToSource(survey);
  const needed = new Set<string>();
  const owners = new Set(imports.map(({ file }) => owner(file)));
  const relative = imports.filter(({ specifier }) => specifier.startsWith("."));
  for (const path of new Set(
    relative.map(({ file, specifier }) => posix.join(file, "..", specifier, ".").replace(/\/$/, "")),
  )) {
    if (packages.has(path) ? hasBuiltEntry(path) : isBuilt(path)) needed.add(owner(path));
  }
  if (byName) {
    // jest loads a package's manual mock in its place, without being asked.
    const mocked = new Set([...survey.files.keys()].map((path) => /__mocks__\/(.+)\.\w+$/.exec(path)?.[1]));
    const named = imports
      .filter(({ specifier }) => !mocked.has(specifier))
      .flatMap(({ specifier }) => folders.get(/^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? "") ?? []);
    for (const folder of new Set([...named, ...[...owners].flatMap((one) => uses(one))]))
      if (hasBuiltEntry(folder)) needed.add(folder);
  }

  const ordered: string[] = [];
  const seen = new Set<string>();
  const visit = (folder: string) => {
    if (seen.has(folder)) return;
    seen.add(folder);
    // A package may use, for its tests, one that is built from it.
    uses(folder)
      .filter((used) => !runsOn(used, folder))
      .forEach(visit);
    if (needed.has(folder) || hasBuiltEntry(folder)) ordered.push(folder);
    uses(folder).forEach(visit);
  };
  needed.forEach(visit);
  return ordered;
}
