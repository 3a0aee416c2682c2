/**
 * Reads a tree out of the author's sandbox, as a patch for the proof and as files for GitHub. The
 * sandbox could lie about either, so each is checked against the tree's hash where it is used.
 */
import type { Change } from "#lib/cases/candidates.ts";
import type { Sandbox } from "#lib/sandbox/sandbox.ts";
import { git } from "./git.ts";

const maxOutputBytes = 32 * 1024 * 1024;

export function readPatch(sandbox: Sandbox, base: string, tree: string): Promise<Buffer> {
  const script = 'git diff-tree --patch --binary --no-renames "$1" "$2"';
  return git(sandbox, { script, args: [base, tree], maxOutputBytes });
}

/** A file that changes its type has the same heading twice. */
export const filesIn = (patch: Buffer) =>
  new Set(patch.toString("latin1").match(/(?<![^\n])diff --git [^\n]*/g)).size;

/** It starts two processes for each file, so check the patch's size first. */
export async function readFiles(sandbox: Sandbox, base: string, tree: string): Promise<Change["files"]> {
  const listing = await git(sandbox, {
    script: `git diff-tree -r -z --no-renames "$1" "$2" |
      while read -r -d '' old new _ blob status && IFS= read -r -d '' path; do
        if [ $status = D ]; then printf '%s\\0' "$path" "\${old#:}" -; continue; fi
        printf '%s\\0' "$path" $new
        [ $new = 160000 ] || git cat-file blob $blob | base64 -w0
        printf '\\0'
      done`,
    args: [base, tree],
    maxOutputBytes,
  });
  return [...listing.toString().matchAll(/([^\0]*)\0([^\0]*)\0([^\0]*)\0/g)].map(
    ([, path = "", mode = "", content = ""]) => ({ path, mode, content: content === "-" ? null : content }),
  );
}
