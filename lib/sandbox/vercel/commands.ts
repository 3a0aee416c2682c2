/** Commands on a running machine. Vercel's logs are text, so input and output travel as files. */
import { randomUUID } from "node:crypto";
import type { Session } from "@vercel/sandbox";
import { digest } from "../files.ts";
import { type Limits, limited } from "../limits.ts";
import { defaultOutputBytes, halves, joinHalves } from "../output.ts";
import { type Command, type Finished, home, type Sandbox } from "../sandbox.ts";
import { ifGone, keepAlive, within } from "./account.ts";
import { awaitEnd, confine, folderOf, stillRunning, supervise } from "./guest.ts";
import type { Layout } from "./records.ts";

/** One of Docket's own scripts, as the SDK takes it. */
export const asRoot = (script: string, args: string[] = []) => ({
  cmd: "bash",
  args: ["--norc", "-c", script, "docket", ...args],
  sudo: true,
});

export function sandboxOn(session: Session, name: string, layout: Layout): Sandbox {
  // The rest of the memory is for the kernel and Vercel's agent.
  const limits: Limits = {
    memoryBytes: (session.memory - 512) * 2 ** 20,
    processes: 512,
    fileBytes: 2 ** 32,
  };

  async function upload(folder: string, command: Command, isOnline: boolean) {
    const env = {
      HOME: home,
      USER: "sandbox",
      LANG: "C.UTF-8",
      ...(isOnline && { XDG_CACHE_HOME: "/tmp/downloads" }),
      ...layout.env,
      ...command.env,
    };
    const line = [
      // The machine adds its own PATH to this first word.
      `PATH=${[...layout.path, ""].join(":")}`,
      ...Object.entries(env).map((pair) => pair.join("=")),
      ...limited(limits),
      ...["/bin/bash", "--norc", "-c", command.script, "bash", ...(command.args ?? [])],
    ];
    if (line.some((word) => word.includes("\0"))) throw new Error("A command cannot hold a NUL byte.");
    const to = `/tmp/docket-${randomUUID()}`;
    const files = [
      { path: `${to}/line`, content: Buffer.from(line.map((word) => `${word}\0`).join("")) },
      { path: `${to}/stdin`, content: Buffer.from(command.stdin ?? []) },
    ];
    await session.writeFiles(files, within());
    const limit = command.maxOutputBytes ?? defaultOutputBytes;
    const { head, tail } = halves(limit);
    const numbers = [Math.max(command.timeoutMs, 1) / 1000, head, tail, limit].map(String);
    return asRoot(supervise, [confine, to, folder, isOnline ? "online" : "", ...numbers]);
  }

  async function result(folder: string): Promise<Finished | undefined> {
    const file = await session.readFileToBuffer({ path: `${folder}/result` }, within());
    return file ? parseResult(file) : undefined;
  }

  async function run(command: Command): Promise<Finished> {
    const folder = folderOf(randomUUID());
    await keepAlive(session, command.timeoutMs);
    const supervisor = await upload(folder, command, false);
    const ended = await session.runCommand({ ...supervisor, ...within(command.timeoutMs) });
    const finished = await result(folder);
    if (finished) return finished;
    throw new Error(`The command could not run: ${(await ended.stderr()).trim() || "it left no result"}`);
  }

  async function start(id: string, command: Command): Promise<void> {
    const supervisor = await upload(folderOf(digest(id)), command, layout.hasNetwork);
    const started = await session.runCommand({ ...supervisor, detached: true, ...within() });
    let complaint = "";
    for await (const { stream, data } of started.logs(within())) {
      if (stream === "stdout") return;
      complaint += data;
    }
    throw new Error(`The command could not start: ${complaint.trim()}`);
  }

  async function wait(id: string, ms: number) {
    const folder = folderOf(digest(id));
    await keepAlive(session, ms);
    const { exitCode } = await session.runCommand({
      ...asRoot(awaitEnd, [folder, `${ms / 1000}`]),
      ...within(ms),
    });
    return exitCode === stillRunning ? "running" : result(folder);
  }

  return {
    name,
    async run(command) {
      const finished = await run(command).catch(ifGone);
      if (finished) return finished;
      throw new Error(`The sandbox ${name} no longer exists.`);
    },
    start: (id, command) => start(id, command).catch(ifGone),
    wait: async (id, ms) => (await wait(id, ms).catch(ifGone)) ?? "lost",
  };
}

function parseResult(file: Buffer): Finished {
  let offset = file.indexOf("\n") + 1;
  const fields = file.toString("latin1", 0, offset).split(" ").map(Number);
  const [code = 1, began = 0, ended = 0, allowed = 0, limit, ...sizes] = fields;
  function part(): Buffer {
    const start = offset;
    offset += sizes.shift() ?? 0;
    return file.subarray(start, offset);
  }
  const stdout = joinHalves(part(), part(), limit);
  const stderr = joinHalves(part(), part(), limit);
  // Versions of `timeout` differ on which of the two they give for a kill.
  const timedOut = [124, 137].includes(code) && ended - began >= allowed;
  return {
    code: timedOut ? 124 : code,
    timedOut,
    stdout: stdout.bytes,
    stderr: stderr.bytes,
    truncated: stdout.truncated || stderr.truncated,
    ms: Math.round((ended - began) * 1000),
  };
}
