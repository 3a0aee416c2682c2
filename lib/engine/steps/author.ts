/** One step of the author's loop: get its workspace ready, run its next tool call, or ask the model. */
import { readCheckpoints, restoreCheckpoints } from "#lib/author/checkpoints.ts";
import { type Entry, openCalls, readTranscript, type TranscriptKey } from "#lib/author/transcript.ts";
import type { Run } from "#lib/cases/run.ts";
import type { Sandbox } from "#lib/sandbox/sandbox.ts";
import { startWorkspace, stepWorkspace } from "#lib/workspace/workspace.ts";
import type { Step, StepContext } from "../step.ts";
import type { SandboxWork } from "../work.ts";
import { thenHandOff } from "./hand-off.ts";
import { isTrustedBase } from "./prove.ts";
import { hostOf, projectOf } from "./sandboxes.ts";
import { think } from "./think.ts";
import { runTool } from "./tool-call.ts";

export type StartedRun = Run & Required<Pick<Run, "origin" | "base">>;

export type AuthorContext = StepContext & {
  run: StartedRun;
  sandbox: Sandbox;
  sandboxes: SandboxWork;
  workspace: NonNullable<SandboxWork["ready"]>;
  key: TranscriptKey;
  transcript: Entry[];
};

export const author = (run: StartedRun, sandboxes: SandboxWork): Step => ({
  limit: thenHandOff,
  async run(context) {
    const { docket, row } = context;
    const name = `${sandboxes.prefix}-author`;
    const workspace = sandboxes.ready;
    const sandbox = workspace && (await docket.sandboxes.get(name));
    if (!workspace || !sandbox) return prepare(context, run, { ...sandboxes, ready: undefined }, name);

    const key = { caseId: row.id, runId: run.id };
    const transcript = await readTranscript(docket.db, key);
    const authorContext = { ...context, run, sandbox, sandboxes, workspace, key, transcript };
    const [call] = openCalls(transcript);
    return call ? runTool(authorContext, call) : think(authorContext);
  },
});

async function prepare(context: StepContext, run: StartedRun, sandboxes: SandboxWork, name: string) {
  const { docket, row, commit } = context;
  const save = (change: Partial<SandboxWork>) =>
    commit({ work: { ...row.work, sandboxes: { ...sandboxes, preparing: undefined, ...change } } });

  const state =
    sandboxes.preparing ??
    startWorkspace({
      name,
      commit: run.origin.commit,
      fillsCache: isTrustedBase(context, run) && run.origin.commit === run.base.commit,
      project: projectOf(context, run),
    });
  const step = await stepWorkspace(state, hostOf(context));
  if (!step.done) return save({ preparing: step.state });
  const chain = await readCheckpoints(docket.db, { caseId: row.id, originId: run.origin.id });
  if (step.result.kind === "failed") {
    // After `environment` a retry starts anew, which would abandon the author's edits.
    const cause = chain.length ? "error" : "environment";
    return commit({ events: [{ type: "handed-off", cause, detail: step.result.logTail }] });
  }

  const sandbox = await docket.sandboxes.get(name);
  if (!sandbox) return save({});
  await save({ ready: { tree: await restoreCheckpoints(sandbox, chain), build: step.result.build } });
}
