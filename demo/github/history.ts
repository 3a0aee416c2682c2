import type { Git } from "./git.ts";
import { timestamp } from "./records.ts";

export type Commit = ReturnType<typeof log>[number];

const FORMAT = ["%H", "%T", "%P", "%an", "%ae", "%at", "%cn", "%ce", "%ct", "%B"].join("%n");

/** Newest first. */
export function log(git: Git, args: string[]) {
  const records = git.run(["log", "-z", `--format=${FORMAT}`, ...args]).split("\0");
  return records.filter(Boolean).map((record) => {
    const [sha = "", tree = "", parents = "", ...rest] = record.split("\n");
    const person = ([name = "", email = "", at]: string[]) => ({
      name,
      email,
      date: timestamp(Number(at) * 1000),
    });
    return {
      sha,
      tree,
      parents: parents.split(" ").filter(Boolean),
      author: person(rest),
      committer: person(rest.slice(3)),
      message: rest.slice(6).join("\n").trimEnd(),
    };
  });
}

export function readCommit(git: Git, sha: string): Commit {
  const [commit] = log(git, ["-1", sha, "--"]);
  if (!commit) throw new Error(`There is no commit ${sha}.`);
  return commit;
}

/** What `head` has and `base` lacks, oldest first. */
export const commitsBetween = (git: Git, base: string, head: string) =>
  log(git, ["--reverse", `${base}..${head}`, "--"]);

const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
const STATUSES: Record<string, string> = { A: "added", D: "removed", M: "modified", R: "renamed" };
const RAW_ENTRY = /:\d+ \d+ (\w+) (\w+) (?:R\d+\0([^\0]+)|([A-Z]))\0([^\0]+)\0/g;

export type ChangedFile = ReturnType<typeof changedFiles>[number];

export function changedFiles(git: Git, from: string | undefined, to: string) {
  const diff = (...flags: string[]) => git.run(["diff-tree", "-r", "-M", ...flags, from ?? EMPTY_TREE, to]);
  const sections = diff("-p").split(/^(?=diff --git )/m);
  return [...diff("-z").matchAll(RAW_ENTRY)].map(
    ([, before, after, previous, letter = "R", filename = ""]) => {
      // git prints a change of type as a deletion and an addition.
      const section = sections.splice(0, letter === "T" ? 2 : 1).at(-1);
      const patch = section?.match(/^@@.*/ms)?.[0].replace(/\n$/, "");
      const additions = patch?.match(/^\+/gm)?.length ?? 0;
      const deletions = patch?.match(/^-/gm)?.length ?? 0;
      return {
        sha: letter === "D" ? before : after,
        filename,
        previous_filename: previous,
        status: STATUSES[letter] ?? "changed",
        additions,
        deletions,
        changes: additions + deletions,
        patch,
      };
    },
  );
}
