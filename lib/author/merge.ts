import { sides } from "#lib/cases/change-rules.ts";
import type { Sandbox } from "#lib/sandbox/sandbox.ts";
import type { Checkpoint } from "./checkpoints.ts";
import { git } from "./git.ts";

export type Merge = {
  /** From `other` to the merged tree, in which conflicts are marked. */
  checkpoint: Checkpoint | undefined;
  conflicts: string[];
  /** Whether a commit of this tree on top of `head` would change a workflow. */
  touchesWorkflows: boolean;
};

/**
 * Merges `other` with `tree`, which is the author's work on top of `head`. With `replacesHead`, `other`
 * counts as a child of `head`, so that what a forced push removed does not come back.
 */
export async function mergeTrees(
  sandbox: Sandbox,
  { tree, head, other, replacesHead }: { tree: string; head: string; other: string; replacesHead: boolean },
): Promise<Merge> {
  const output = await git(sandbox, {
    script: `ours=$(git commit-tree "$1" -p "$2" -m work)
      theirs=$3
      [ $4 = false ] || theirs=$(git commit-tree "$3^{tree}" -p "$2" -m push)
      git update-ref refs/heads/${sides.ours} $ours
      git update-ref refs/heads/${sides.theirs} $theirs
      git -c core.quotePath=false merge-tree --write-tree --name-only --no-messages ${sides.ours} ${sides.theirs} > /tmp/merge || [ $? = 1 ]
      merged=$(head -n 1 /tmp/merge)
      git diff-tree -r --name-only "$2" $merged -- .github/workflows | wc -l
      cat /tmp/merge
      printf '\\0'
      git diff-tree --patch --binary "$3" $merged`,
    args: [tree, head, other, String(replacesHead)],
    maxOutputBytes: 32 * 1024 * 1024,
  });
  const split = output.indexOf(0);
  const [workflows, merged = "", ...conflicts] = output.subarray(0, split).toString().trim().split("\n");
  const patch = output.subarray(split + 1);
  return {
    checkpoint: patch.length ? { tree: merged, patch } : undefined,
    conflicts,
    touchesWorkflows: workflows !== "0",
  };
}
