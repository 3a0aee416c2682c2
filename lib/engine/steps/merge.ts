/** Brings other people's commits and the author's work together, in a sandbox that runs only git. */
import { readCheckpoints, restoreCheckpoints, saveCheckpoint } from "#lib/author/checkpoints.ts";
import { type Merge, mergeTrees } from "#lib/author/merge.ts";
import type { Run } from "#lib/cases/run.ts";
import { newSandboxPrefix } from "#lib/cases/sandboxes.ts";
import { readPull } from "#lib/readiness/pull.ts";
import { openSource } from "#lib/workspace/workspace.ts";
import type { Changes, StepContext } from "../step.ts";
import type { ToolOutcome } from "./case-tools.ts";
import { hostOf } from "./sandboxes.ts";

type Merged = Omit<Merge, "checkpoint"> & { chain: number } & Pick<Changes, "also">;

/** The result starts a new chain of checkpoints at `other`. */
export async function mergeWork(
  context: StepContext,
  run: Run,
  other: string,
  replacesHead: boolean,
): Promise<Merged> {
  const { docket, row, facts } = context;
  const { origin, head } = run;
  const chain = facts.lastEventId;
  const work = origin ? await readCheckpoints(docket.db, { caseId: row.id, originId: origin.id }) : [];
  const hasNoWork = (work.at(-1)?.tree ?? head?.tree) === head?.tree;
  if (!origin || !head || (replacesHead && hasNoWork))
    return { chain, conflicts: [], touchesWorkflows: false };

  const name = `${row.work.sandboxes?.prefix ?? newSandboxPrefix(row.id)}-merge`;
  try {
    const { sandbox } = await openSource(
      { name, commit: origin.commit, alsoCommits: [head.commit, other] },
      hostOf(context),
    );
    const tree = await restoreCheckpoints(sandbox, work);
    const { checkpoint, ...merge } = await mergeTrees(sandbox, {
      tree,
      head: head.commit,
      other,
      replacesHead,
    });
    return {
      ...merge,
      chain,
      also: checkpoint && ((tx) => saveCheckpoint(tx, { caseId: row.id, originId: chain }, checkpoint)),
    };
  } finally {
    await docket.sandboxes.destroy(name);
  }
}

/** The author's `merge_target` tool. */
export async function mergeTarget(context: StepContext, run: Run): Promise<ToolOutcome> {
  if (!run.pull) return { text: "There is no pull request yet, so there is nothing to merge into." };
  if (run.mergeParent) return { text: "A merge is already in the work tree. Resolve it and submit." };
  const { target: branch } = await readPull(context.forge, run.pull.number);
  const commit = await context.forge.head(branch);
  if (!commit || commit === run.base?.commit) return { text: `There is nothing new on ${branch}.` };

  const { chain, conflicts, touchesWorkflows, also } = await mergeWork(context, run, commit, false);
  if (touchesWorkflows) {
    const events = [{ type: "handed-off", cause: "workflows", detail: "" } as const];
    return { text: "This merge changes a workflow, so a maintainer has to make it.", events, endsTurn: true };
  }
  const marked = conflicts.length
    ? `Resolve the conflict markers in:\n${conflicts.join("\n")}`
    : "There are no conflicts.";
  return {
    text: `${branch} is merged into the work tree, and your next submission will be a merge commit. ${marked}`,
    events: [{ type: "merged-in", chain, target: { branch, commit } }],
    also,
  };
}
