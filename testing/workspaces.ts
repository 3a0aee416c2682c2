/** Workspaces of small real projects, and a shell in each. */
import type { Command, Sandbox } from "#lib/sandbox/sandbox.ts";
import type { Host, WorkspaceRequest } from "#lib/workspace/types.ts";
import { finish, startWorkspace, stepWorkspace } from "#lib/workspace/workspace.ts";
import { type Files, project } from "./proofs.ts";

/** All that a script printed. */
export async function shell(sandbox: Sandbox | undefined, script: string, more: Partial<Command> = {}) {
  if (!sandbox) throw new Error("There is no such sandbox.");
  const { stdout, stderr } = await sandbox.run({ script, timeoutMs: 100_000, ...more });
  return `${stdout}${stderr}`.trim();
}

let workspaces = 0;

/** A project that shares no mirror or environment with any other. */
export function repository(files: Files) {
  const made = project(files);
  const host: Host = { ...made.host, source: { ...made.host.source, key: made.dir } };
  const request = (options: Partial<WorkspaceRequest> = {}): WorkspaceRequest => {
    return {
      name: `workspace-${++workspaces}`,
      commit: made.base,
      fillsCache: true,
      project: {},
      ...options,
    };
  };

  async function open(options: Partial<WorkspaceRequest> = {}, overrides: Partial<Host> = {}) {
    const asked = request(options);
    const own = { ...host, ...overrides };
    const result = await finish(startWorkspace(asked), (state) =>
      stepWorkspace(JSON.parse(JSON.stringify(state)), own),
    );
    const run = async (script: string) => {
      if (result.kind === "failed") throw new Error(`The ${result.stage} failed:\n${result.logTail}`);
      return shell(await own.sandboxes.get(asked.name), script);
    };
    return { result, run, installed: result.timings.installMs > 0 };
  }
  return { ...made, host, request, open };
}
