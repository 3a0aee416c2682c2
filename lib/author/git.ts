import type { Command, Sandbox } from "#lib/sandbox/sandbox.ts";

/** git cannot read the work tree, or what it has to say is too large. */
export class WorkTreeError extends Error {}

/** Runs a script of git commands in the author's sandbox, and returns all that it printed. */
export async function git(sandbox: Sandbox, command: Omit<Command, "timeoutMs">): Promise<Buffer> {
  const script = `set -eo pipefail\n${command.script}`;
  const { code, stdout, stderr, truncated } = await sandbox.run({ ...command, script, timeoutMs: 120_000 });
  if (code !== 0) throw new WorkTreeError(`git failed: ${stderr.toString().trim().slice(-500)}`);
  if (truncated) throw new WorkTreeError("The change is too large.");
  return stdout;
}
