import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { mkdir, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { commandLine, type Place } from "./bubblewrap.ts";
import { collect } from "./output.ts";
import { killGroup } from "./processes.ts";
import type { Command, Finished } from "./sandbox.ts";

/** Makes the folder of a new command. It fails if the sandbox is gone. */
export async function commandFolder(place: Place): Promise<string> {
  const folder = join(place.folder, "commands", randomUUID());
  try {
    await mkdir(folder);
    await mkdir(join(folder, "scratch"));
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "ENOENT") throw cause;
    throw new Error("The sandbox was destroyed.", { cause });
  }
  return folder;
}

export async function runAttached(place: Place, command: Command): Promise<Finished> {
  const folder = await commandFolder(place);
  const [program = "", ...args] = commandLine(place, command, join(folder, "scratch"));
  const began = performance.now();
  // The environment is empty because a command can read that of the sandbox's first process.
  const child = spawn(program, args, { detached: true, env: {} as NodeJS.ProcessEnv });
  try {
    writeFileSync(join(folder, "pid"), readFileSync(`/proc/${child.pid}/stat`));
  } catch {
    killGroup(child.pid);
  }
  child.stdin.on("error", () => {}).end(command.stdin);

  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    killGroup(child.pid);
  }, command.timeoutMs);
  try {
    const [stdout, stderr] = await Promise.all([
      collect(child.stdout, command.maxOutputBytes),
      collect(child.stderr, command.maxOutputBytes),
      once(child, "exit").then(() => clearTimeout(timer)),
    ]);
    return {
      code: timedOut ? 124 : (child.exitCode ?? 137),
      timedOut,
      stdout: stdout.bytes,
      stderr: stderr.bytes,
      truncated: stdout.truncated || stderr.truncated,
      ms: Math.round(performance.now() - began),
    };
  } finally {
    clearTimeout(timer);
    // What cannot be removed now goes with the sandbox.
    await rmdir(join(folder, "scratch", "work")).catch(() => {});
    await rm(folder, { recursive: true, force: true }).catch(() => {});
  }
}
