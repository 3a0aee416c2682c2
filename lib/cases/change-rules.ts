/** What no candidate may do, whoever approves it. */
import picomatch from "picomatch";
import { type Settings, settingsPath } from "#lib/config/settings.ts";
import type { CandidateFile } from "./events.ts";

/** The names of the two sides in the merges that Docket makes. */
export const sides = { ours: "your-work", theirs: "their-work" };
const conflictMarker = new RegExp(`^(<{7,} ${sides.ours}|>{7,} ${sides.theirs})`, "m");

const alwaysProtected = [".github/workflows", ".github/actions", settingsPath];

/** A pattern covers what it matches and everything under that, in any letter case. */
export function pathMatcher(patterns: string[]): (path: string) => boolean {
  const globs = [...new Set(patterns.filter(Boolean).flatMap(readingsOf))].flatMap((glob) => [
    glob,
    `${glob}/**`,
  ]);
  const matches = picomatch(globs, { dot: true, nocase: true, nonegate: true });
  // A glob's `*` stops at a line break, and a file's name need not.
  return (path) => matches(path.replace(/[\n\r\u2028\u2029]/g, "_"));
}

/** `app/(auth)` and `vendor\lib` are valid globs, but their writers meant a folder. Both readings count. */
function readingsOf(pattern: string): string[] {
  const asTyped = pattern.replaceAll("\\", "/").replace(/[()[\]|"+$^]/g, "\\$&");
  return [pattern, asTyped].map((glob) => glob.replace(/^\.?\/+|(?<!\/)\/+$/g, "") || "**");
}

export function protectedPaths(settings: Settings): (path: string) => boolean {
  const matches = pathMatcher([...alwaysProtected, ...settings.protectedPaths]);
  // `.github` itself as a file or a link would replace everything under it.
  return (path) => matches(path) || path.toLowerCase() === ".github";
}

/** It needs no file's content, so a huge change can be refused before that is read. */
export function tooLarge(patch: Buffer, files: number, { maxPatchKb, maxPatchFiles }: Settings) {
  const kb = Math.ceil(patch.length / 1024);
  if (kb > maxPatchKb) return `The patch is ${kb} KB, and the limit is ${maxPatchKb} KB.`;
  if (files > maxPatchFiles) return `The patch changes ${files} files, and the limit is ${maxPatchFiles}.`;
}

/** Why this change may not be published, if there is a reason. */
export function brokenRule(change: { patch: Buffer; files: CandidateFile[] }, settings: Settings) {
  const excess = tooLarge(change.patch, change.files.length, settings);
  if (excess) return excess;

  const isProtected = protectedPaths(settings);
  const guarded = change.files.find(({ path }) => isProtected(path));
  if (guarded) return `${guarded.path} is protected, and Docket never changes it.`;

  const submodule = change.files.find(({ mode }) => mode === "160000");
  if (submodule) return `${submodule.path} is a git repository of its own, which Docket cannot publish.`;

  const marked = change.files.find(({ content }) => content && conflictMarker.test(atob(content)));
  if (marked) return `Conflict markers are left in ${marked.path}.`;
}
