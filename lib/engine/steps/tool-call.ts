/** Runs one tool call. Its result and the checkpoint of what it changed are stored together. */
import { saveCheckpoint, takeCheckpoint } from "#lib/author/checkpoints.ts";
import * as files from "#lib/author/file-tools.ts";
import { WorkTreeError } from "#lib/author/git.ts";
import { parseToolCall, type ToolInput } from "#lib/author/tools.ts";
import { addEntries, type OpenCall, openCalls, resultEntry } from "#lib/author/transcript.ts";
import type { Work } from "../work.ts";
import type { AuthorContext } from "./author.ts";
import { caseTool, type ToolOutcome } from "./case-tools.ts";
import { pollMs } from "./sandboxes.ts";

const interrupted =
  "The command was interrupted and was not run again. The work tree is as it was before the command.";

export async function runTool(context: AuthorContext, open: OpenCall): Promise<void> {
  const { sandbox } = context;
  const call = parseToolCall(open.toolName, open.input);
  if (typeof call === "string") return answer(context, open, { text: call });
  switch (call.name) {
    case "read":
      return answer(context, open, { text: await files.read(sandbox, call.input) });
    case "search":
      return answer(context, open, { text: await files.search(sandbox, call.input) });
    case "write":
      return changeTree(context, open, () => files.write(sandbox, call.input));
    case "edit":
      return changeTree(context, open, () => files.edit(sandbox, call.input));
    case "bash":
      return bash(context, open, call.input);
    default:
      return answer(context, open, await caseTool(context, call));
  }
}

async function bash(context: AuthorContext, open: OpenCall, input: ToolInput<"bash">): Promise<void> {
  const { sandbox, row, commit } = context;
  if (row.work.startedCall !== open.id) {
    await commit({ work: { ...row.work, startedCall: open.id } });
    await sandbox.start(open.id, files.bashCommand(input));
  }
  const finished = await sandbox.wait(open.id, pollMs);
  if (finished === "running") return;
  if (finished === "lost") return answer(context, open, { text: interrupted }, withoutWorkspace(context));
  return changeTree(context, open, async () => files.bashResult(finished));
}

async function changeTree(
  context: AuthorContext,
  open: OpenCall,
  change: () => Promise<string>,
): Promise<void> {
  const { docket, sandbox, sandboxes, workspace, row, run } = context;
  try {
    const text = await change();
    const checkpoint = await takeCheckpoint(sandbox, workspace.tree);
    if (!checkpoint) return await answer(context, open, { text });
    const chain = { caseId: row.id, originId: run.origin.id };
    const work = { ...row.work, sandboxes: { ...sandboxes, ready: { ...workspace, tree: checkpoint.tree } } };
    await answer(context, open, { text, also: (tx) => saveCheckpoint(tx, chain, checkpoint) }, work);
  } catch (error) {
    // The sandbox may now hold a change that is in no checkpoint, so it is rebuilt.
    if (error instanceof WorkTreeError && (await docket.sandboxes.get(sandbox.name))) {
      const text = `This could not be saved, and was undone. ${error.message}`;
      return answer(context, open, { text }, withoutWorkspace(context));
    }
    await context.commit({ work: { ...withoutWorkspace(context), startedCall: open.id } });
    throw error;
  }
}

const withoutWorkspace = ({ row, sandboxes }: AuthorContext): Work => ({
  ...row.work,
  sandboxes: { ...sandboxes, ready: undefined },
});

function answer(context: AuthorContext, open: OpenCall, outcome: ToolOutcome, work?: Work): Promise<void> {
  const skipped = outcome.endsTurn ? openCalls(context.transcript).slice(1) : [];
  const entries = [
    resultEntry(open, outcome.text),
    ...skipped.map((call) => resultEntry(call, "Not run: your turn had ended.")),
  ];
  return context.commit({
    work,
    events: outcome.events,
    async also(tx) {
      await addEntries(tx, context.key, entries);
      return outcome.also?.(tx);
    },
  });
}
