/** Rules that look at one changed file. */
import { posix } from "node:path";
import { additions, after, type FileChange, hasHeader } from "./diff.ts";
import { hiddenIn, hiddenInCode } from "./hidden.ts";

/** `does` ends a sentence that begins with the file's path. */
export type Hit = { does: string; excerpt: string };

const maxPathLength = 4096;

export function leavesTree(from: string, target: string): boolean {
  const path = target.replaceAll("\\", "/");
  if (path.length > maxPathLength || /^(\/|~|[a-z]:)/i.test(path)) return true;
  // After a name, `..` climbs from wherever that name leads, and it may be another link.
  if (/(^|\/)\.\.(\/|$)/.test(path.replace(/^(\.\.?(\/+|$))+/, ""))) return true;
  return /^\.\.(\/|$)|(^|\/)\.git(\/|$)/i.test(posix.join(posix.dirname(from), path));
}

export function linkHits(file: FileChange): Hit[] {
  const target = after(file).join("\n");
  if (hasHeader(file, /^(new|index) .* 160000$/)) {
    return [{ does: "takes code from another repository, as a submodule", excerpt: target }];
  }
  if (!hasHeader(file, /^(new|index) .* 120000$/) || !leavesTree(file.path, target)) return [];
  return [{ does: "is a symbolic link that leaves the tree", excerpt: target }];
}

export function pathHits({ names }: FileChange): Hit[] {
  return names
    .filter((name) => /^\/|(^|\/)(\.\.|\.git)(\/|$)/i.test(name))
    .map((excerpt) => ({ does: "is outside the tree", excerpt }));
}

export function hiddenHits({ path, hunks }: FileChange): Hit[] {
  const hit = (excerpt: string, code?: string) =>
    code ? { does: `has a hidden character, ${code}`, excerpt } : [];
  const inLines = hunks.flatMap(({ start, lines }) =>
    lines
      .filter(({ sign }) => sign !== "-")
      .flatMap(({ sign, text }, index) =>
        sign === "+" ? hit(text, hiddenInCode(text, start + index === 1)) : [],
      ),
  );
  return [hit(path, hiddenIn(path, false)), inLines].flat();
}

/** Files that a package manager runs without being told to, and the lines of them that count. */
const hooks: [file: RegExp, line: RegExp][] = [
  [/(^|\/)(binding\.gyp|\.pnpmfile\.[cm]js)$/i, /\S/],
  [/(^|\/)setup\.py$/i, /\bcmdclass\b/],
  [/\.pth$/i, /^import\s/],
  [/(^|\/)\.npmrc$/i, /^\s*(script-shell|node-options|git|pnpmfile)\s*=/],
];

export function hookHits(file: FileChange): Hit[] {
  const [, counts] = hooks.find(([name]) => name.test(file.path)) ?? [];
  const excerpt =
    counts &&
    additions(file)
      .flatMap((text) => text.split("\n"))
      .find((line) => counts.test(line));
  return excerpt ? [{ does: "adds or changes an install script", excerpt }] : [];
}

export const isHook = (name: string) => hooks.some(([file]) => file.test(name));
