/**
 * The author's work, kept as a chain of binary patches from one tree to the next. A checkpoint is as
 * large as its change, however long the chain.
 */
import { and, asc, eq } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { checkpoints } from "#db/schema.ts";
import type { Sandbox } from "#lib/sandbox/sandbox.ts";
import { git, WorkTreeError } from "./git.ts";

export type Chain = { caseId: number; originId: number };
export type Checkpoint = { tree: string; patch: Buffer };

const maxPatchBytes = 4 * 1024 * 1024;

// An index of our own leaves the author free to stage, stash and commit.
const ownIndex = "export GIT_INDEX_FILE=.git/docket-index";

/** The change since `tree`, if there is one. Files that git ignores are not part of the source. */
export async function takeCheckpoint(sandbox: Sandbox, tree: string): Promise<Checkpoint | undefined> {
  const output = await git(sandbox, {
    script: `${ownIndex}
      [ -f $GIT_INDEX_FILE ] || git read-tree "$1"
      git -c core.untrackedCache=true add --all
      now=$(git write-tree)
      echo $now
      [ $now = "$1" ] || git diff-tree --patch --binary --find-renames "$1" $now`,
    args: [tree],
    maxOutputBytes: maxPatchBytes,
  });
  const lineEnd = output.indexOf("\n");
  const now = output.subarray(0, lineEnd).toString();
  return now === tree ? undefined : { tree: now, patch: output.subarray(lineEnd + 1) };
}

export async function saveCheckpoint(tx: Db, chain: Chain, checkpoint: Checkpoint): Promise<void> {
  await tx.insert(checkpoints).values({ ...chain, ...checkpoint });
}

export function readCheckpoints(db: Db, { caseId, originId }: Chain): Promise<Checkpoint[]> {
  return db
    .select({ tree: checkpoints.tree, patch: checkpoints.patch })
    .from(checkpoints)
    .where(and(eq(checkpoints.caseId, caseId), eq(checkpoints.originId, originId)))
    .orderBy(asc(checkpoints.id));
}

/** Brings a workspace at the chain's origin to its last checkpoint, and returns the tree. */
export async function restoreCheckpoints(sandbox: Sandbox, chain: Checkpoint[]): Promise<string> {
  const output = await git(sandbox, {
    script: `${ownIndex}
      cp -p .git/index $GIT_INDEX_FILE
      git read-tree --reset HEAD
      tree=$(git write-tree)
      if [ "$1" != 0 ]; then
        cp -p $GIT_INDEX_FILE .git/docket-origin
        while read -r patch; do
          base64 -d <<< "$patch" | git apply --cached --binary --whitespace=nowarn
        done
        tree=$(git write-tree)
        mv .git/docket-origin $GIT_INDEX_FILE
        git read-tree --reset -u $tree
      fi
      echo $tree`,
    args: [String(chain.length)],
    stdin: Buffer.from(chain.map(({ patch }) => `${patch.toString("base64")}\n`).join("")),
  });
  const tree = output.toString().trim();
  const expected = chain.at(-1)?.tree ?? tree;
  if (tree !== expected) throw new WorkTreeError(`The checkpoints gave tree ${tree}, and not ${expected}.`);
  return tree;
}
