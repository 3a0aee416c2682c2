import { stripVTControlCharacters } from "node:util";
import type { Command, Finished, Sandbox } from "#lib/sandbox/sandbox.ts";

/** Makes any text one word of a shell script. */
export const quote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** The end of what a command printed, without colours. */
export function logTail({ stdout, stderr, timedOut, ms }: Finished): string {
  const printed = `${stdout.subarray(-16_000)}\n${stderr.subarray(-16_000)}`;
  const lines = stripVTControlCharacters(printed).replaceAll("\0", "").trim().split("\n");
  if (timedOut) lines.push(`Stopped at the time limit, after ${Math.round(ms / 1000)} s.`);
  return lines.slice(-40).join("\n").slice(-4000);
}

/** Runs one of Docket's own short scripts, which is not expected to fail. */
export async function read(sandbox: Sandbox, action: string, command: Omit<Command, "timeoutMs">) {
  const finished = await sandbox.run({ timeoutMs: 120_000, maxOutputBytes: 128 * 1024 * 1024, ...command });
  if (finished.code === 0 && !finished.truncated) return finished.stdout;
  const reason = finished.truncated
    ? "the output is too large"
    : logTail({ ...finished, stdout: Buffer.of() });
  throw new Error(`Could not ${action}: ${reason || `exit code ${finished.code}`}`);
}
