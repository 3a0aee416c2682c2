/** Finds the command that builds a tree for its tests. */
import { posix } from "node:path";
import { builtPaths, packagesToBuild } from "./built-files.ts";
import type { Manager } from "./managers.ts";
import { ownerOf, packagesOf } from "./packages.ts";
import { doesWork, inFolder, partsOf } from "./scripts.ts";
import { quote } from "./shell.ts";
import type { Manifest, Survey } from "./survey.ts";
import type { Focus } from "./types.ts";

/** A package that only uses the changed ones may fail to build. Its folder follows this in the notes. */
export const unbuiltNote = "This package does not build: ";

const compiler = /^(tsc(?!.*--noEmit)|tsup|tsdown|tshy|babel|rollup|unbuild|esbuild|microbundle)\b/;
const buildScript = /^(npm run|pnpm( run)?|yarn( run)?|bun run|run-[sp]) (build|compile)\b/;
const compiles = (part: string) => compiler.test(part) || buildScript.test(part);
const testParts = ({ pretest, test }: Manifest["scripts"]) => [...partsOf(pretest), ...partsOf(test)];

const runsTests = /^((npm|pnpm|yarn|bun)( run)? (test|t)|vitest|jest|mocha|ava)\b/;
const lints = /^((npm|pnpm|yarn|bun)( run)? (lint|check)|eslint)\b/;
const isCheck = (part: string) => runsTests.test(part) || lints.test(part);

function buildOf({ scripts }: Manifest, manager: Manager): string | undefined {
  const before = testParts(scripts).filter(compiles);
  // Where `build` only calls what the tests call, its `prebuild` and `postbuild` are for a release.
  const isAlias = (script = "") => buildScript.test(script) && before.includes(script);
  const named = ["build", "compile"].find((name) => scripts[name] && !isAlias(scripts[name]));
  if (!named && before.length > 0) return before.join(" && ");
  const hook = ["prepare", "prepack", "prepublish", "prepublishOnly"].find((name) => doesWork(scripts[name]));
  const name = named ?? hook;
  if (!name) return undefined;
  // A script may also run the tests, and those fail where the bug is.
  const parts = [`pre${name}`, name, `post${name}`].flatMap((one) => partsOf(scripts[one])).filter(Boolean);
  if (!parts.some((part) => (named ? runsTests.test(part) : isCheck(part))))
    return `${manager.name} run ${name}`;
  return parts.filter((part) => !isCheck(part)).join(" && ") || undefined;
}

function buildIn(folder: string, packages: Map<string, Manifest>, manager: Manager): string | undefined {
  const manifest = packages.get(folder);
  const own = manifest && buildOf(manifest, manager);
  return own && inFolder(folder, own);
}

/** What the `test` script compiles first, when it then runs tests from the output. */
function compiledTests(folder: string, { scripts }: Manifest, isBuilt: (path: string) => boolean): string[] {
  const parts = testParts(scripts);
  const words = parts
    .filter((part) => /^(node|mocha|tape?|ava|jest|c8|nyc)\b/.test(part))
    .flatMap((part) => part.split(/["'\s]+/));
  const runsOutput = words.some((word) => /^[\w.]+\//.test(word) && isBuilt(posix.join(folder, word)));
  return runsOutput ? parts.filter(compiles) : [];
}

export function findBuild(survey: Survey, manager: Manager, focus?: Focus): string | undefined {
  const packages = packagesOf(survey);
  const isBuilt = builtPaths(survey);

  const touched = [...new Set(focus?.changed.map((path) => ownerOf(path, packages)))].filter(
    (folder) => folder !== ".",
  );
  const essential =
    touched.length > 0 ? [...touched, ...packagesToBuild(survey, packages, touched)] : undefined;
  const builds = packagesToBuild(survey, packages, focus?.tested).map((folder) => {
    const own = buildIn(folder, packages, manager);
    if (!own || (essential?.includes(folder) ?? true)) return own;
    return `{ ${own} || note ${quote(`${unbuiltNote}${folder}`)}; }`;
  });
  // A workspace with no build of its own is built from the root, with all the others.
  const fromRoot = builds.includes(undefined) && buildIn(".", packages, manager);
  const tests = [...packages].flatMap(([folder, manifest]) =>
    compiledTests(folder, manifest, isBuilt).map((command) => inFolder(folder, command)),
  );
  return (
    [...new Set([...(fromRoot ? [fromRoot] : builds), ...tests])].filter(Boolean).join(" && ") || undefined
  );
}

export function findWholeBuild(survey: Survey, manager: Manager, focus?: Focus): string {
  const packages = packagesOf(survey);
  const tested = [...new Set(focus?.tested)].flatMap((folder) => buildIn(folder, packages, manager) ?? []);
  return buildIn(".", packages, manager) ?? tested.join(" && ");
}
