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
  const plain = patterns.map((pattern) => pattern.replace(/^\.?\/+|\/+$/g, "")).filter(Boolean);
  const globs = plain.flatMap((pattern) => [pattern, `${pattern}/**`]);
  const matches = picomatch(globs, { dot: true, nocase: true, nonegate: true });
  // A glob's `*` stops at a line break, and a file's name need not.
  return (path) => matches(path.replace(/[\n\r\u2028\u2029]/g, "_"));
}

export function protectedPaths(settings: Settings): (path: string) => boolean {
  const matches = pathMatcher([...alwaysProtected, ...settings.protectedPaths]);
  // `.github` itself as a file or a link would replace everything under it.
  return (path) => matches(path) || path.toLowerCase() === ".github";
}

/** Why this change may not be published, if there is a reason. */
export function brokenRule(change: { patch: Buffer; files: CandidateFile[] }, settings: Settings) {
  const isProtected = protectedPaths(settings);
  const guarded = change.files.find(({ path }) => isProtected(path));
  if (guarded) return `${guarded.path} is protected, and Docket never changes it.`;

  const submodule = change.files.find(({ mode }) => mode === "160000");
  if (submodule) return `${submodule.path} is a git repository of its own, which Docket cannot publish.`;

  const marked = change.files.find(({ content }) => content && conflictMarker.test(atob(content)));
  if (marked) return `Conflict markers are left in ${marked.path}.`;

  const kb = Math.ceil(change.patch.length / 1024);
  if (kb > settings.maxPatchKb) return `The patch is ${kb} KB, and the limit is ${settings.maxPatchKb} KB.`;
  if (change.files.length > settings.maxPatchFiles) {
    return `The patch changes ${change.files.length} files, and the limit is ${settings.maxPatchFiles}.`;
  }
}
