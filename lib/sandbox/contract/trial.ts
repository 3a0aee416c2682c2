import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import type { Command, Finished, Sandbox, Sandboxes, SandboxSpec, Source } from "../sandbox.ts";

export type History = { source: Source; commit: string };

type Trial = ReturnType<typeof trialOf>;
export type Check = (trial: Trial) => Promise<void>;

export const timeoutMs = 60_000;

export function trialOf(sandboxes: Sandboxes, prefix: string) {
  let count = 0;
  return {
    sandboxes,
    prefix,
    create: (spec?: SandboxSpec) => sandboxes.create(`${prefix}-${++count}.0`, spec),
  };
}

export const attached = (sandbox: Sandbox, command: Command) => sandbox.run(command);

export async function detached(sandbox: Sandbox, command: Command): Promise<Finished> {
  const id = randomUUID();
  await sandbox.start(id, command);
  const finished = await sandbox.wait(id, timeoutMs);
  assert(typeof finished !== "string", `The command is ${finished}.`);
  return finished;
}

/** All that a script printed. */
export async function shell(sandbox: Sandbox, script: string, run = attached, args: string[] = []) {
  const { stdout, stderr } = await run(sandbox, { script, args, timeoutMs });
  return `${stdout}${stderr}`.trim();
}
