import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Readable } from "node:stream";
import { commandLine, type Place } from "./bubblewrap.ts";
import { unless } from "./files.ts";
import { collect, defaultOutputBytes, halves } from "./output.ts";
import { killGroup } from "./processes.ts";
import type { Command, Finished } from "./sandbox.ts";

/** Makes the folder of a new command, unless the sandbox is gone. */
export function commandFolder(place: Place): Promise<string | undefined> {
  const folder = join(place.folder, "commands", randomUUID());
  const made = mkdir(folder).then(() => mkdir(join(folder, "scratch")));
  return unless(
    ["ENOENT"],
    made.then(() => folder),
  );
}

/** Past the limit `tail` reads the rest. Each chunk read here would wait for the garbage collector. */
async function* shortened(stream: Readable, limit = defaultOutputBytes): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of stream) {
    yield chunk;
    bytes += chunk.length;
    if (bytes <= limit || stream.destroyed) continue;
    const tail = spawn("/usr/bin/tail", ["-c", `${halves(limit).tail}`], {
      stdio: [stream, "pipe", "ignore"],
    });
    const buffered: Buffer = stream.read() ?? Buffer.of();
    stream.destroy();
    yield buffered;
    return yield* tail.stdout;
  }
}

export async function runAttached(place: Place, command: Command): Promise<Finished> {
  const folder = await commandFolder(place);
  if (!folder) throw new Error(`The sandbox ${basename(place.folder)} no longer exists.`);
  const [program = "", ...args] = commandLine(place, command, join(folder, "scratch"));
  const began = performance.now();
  // The environment is empty because a command can read that of the sandbox's first process.
  const child = spawn(/* turbopackIgnore: true */ program, args, {
    detached: true,
    env: {} as NodeJS.ProcessEnv,
  });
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
      collect(shortened(child.stdout, command.maxOutputBytes), command.maxOutputBytes),
      collect(shortened(child.stderr, command.maxOutputBytes), command.maxOutputBytes),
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
    // Not awaited: unmounting an overlay flushes the whole disk, and this would wait behind it.
    rm(folder, { recursive: true, force: true }).catch(() => {});
  }
}
