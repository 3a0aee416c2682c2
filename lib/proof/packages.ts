import { posix } from "node:path";
import type { Tree } from "./inspect.ts";
import { type Manifest, parseManifest } from "./manifest.ts";
import { isTestPath } from "./test-paths.ts";

/** Manifests by folder; the root's is ".". */
export type Packages = Map<string, Manifest>;

export function packagesOf(tree: Tree): Packages {
  const found = [...tree.files].flatMap(([path, { text }]) => {
    const manifest = posix.basename(path) === "package.json" && parseManifest(text);
    if (!manifest) return [];
    const dir = posix.dirname(path);
    const nycrc = [".nycrc", ".nycrc.json"]
      .map((name) => tree.files.get(posix.join(dir, name))?.text)
      .find(Boolean);
    return [[dir, { nyc: parseManifest(nycrc), ...manifest }] as const];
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
