/** Commands that outlive their starter. A small shell script outside the sandbox watches over each. */
import { spawn } from "node:child_process";
import { existsSync, type FSWatcher, watch } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { commandLine, type Place } from "./bubblewrap.ts";
import { digest, unless } from "./files.ts";
import { openNetwork } from "./network.ts";
import { defaultOutputBytes, halves, joinHalves } from "./output.ts";
import { isAlive } from "./processes.ts";
import { commandFolder } from "./run.ts";
import type { Command, Finished } from "./sandbox.ts";

// The supervisor claims the id itself, with a rename, so a starter that dies leaves either a running
// command or none. It writes its pid first, so that `destroy` finds every command that has a claim.
const supervisor = `
read -r stat < /proc/$$/stat && echo "$stat" > "$DRAFT/pid" || exit
mv -T "$DRAFT" "$FOLDER" 2>/dev/null || { rm -rf "$DRAFT"; exit; }
cd "$FOLDER" || exit
exec >/dev/null 2>&1
trap 'kill -KILL 0' EXIT
if [ -n "$PROXY" ]; then exec 4< <("$NODE" -e "$PROXY"); read -r -u 4; fi
keep() { head -c "$HEAD" > "$1.head"; tail -c "$TAIL" > "$1.tail"; }
began=$EPOCHREALTIME
{ { timeout --foreground "$SECONDS_ALLOWED" env -i "$@" < stdin 2>&1 >&3 3>&- 4<&-; echo $? > code; } | keep stderr; } 3>&1 | keep stdout
echo "$(< code) $began $EPOCHREALTIME $SECONDS_ALLOWED $LIMIT" > ending && mv ending result
`;

const folderOf = (sandboxFolder: string, id: string) => join(sandboxFolder, "commands", digest(id));

export async function startDetached(place: Place, id: string, command: Command): Promise<void> {
  const folder = folderOf(place.folder, id);
  const draft = existsSync(folder) ? undefined : await commandFolder(place);
  if (!draft) return;
  await launch(place, command, draft, folder).catch((error: unknown) => {
    // Without its draft, the sandbox was destroyed meanwhile, and `wait` will say so.
    if (existsSync(draft)) throw error;
  });
}

async function launch(place: Place, command: Command, draft: string, folder: string): Promise<void> {
  await writeFile(join(draft, "stdin"), command.stdin ?? "");
  const network = place.layout.network && (await openNetwork(place.layout.network, draft, folder));
  const line = commandLine(
    place,
    network?.wrap(command) ?? command,
    join(folder, "scratch"),
    network?.mounts,
  );
  const size = halves(command.maxOutputBytes);
  const env: Record<string, string | undefined> = {
    PATH: place.machine.path.join(":"),
    DRAFT: draft,
    FOLDER: folder,
    HEAD: `${size.head}`,
    TAIL: `${size.tail}`,
    LIMIT: `${command.maxOutputBytes ?? defaultOutputBytes}`,
    SECONDS_ALLOWED: `${Math.max(command.timeoutMs, 1) / 1000}`,
    ...network?.proxyEnv,
  };
  const child = spawn("/bin/bash", ["--norc", "-c", supervisor, "docket-supervisor", ...line], {
    detached: true,
    stdio: ["ignore", "ignore", "pipe"],
    env: env as NodeJS.ProcessEnv,
  });
  child.on("error", (error) => child.stderr.destroy(error)).unref();
  const complaint = await text(child.stderr);
  if (complaint) throw new Error(`The command could not start: ${complaint.trim()}`);
}

async function readResult(folder: string): Promise<Finished> {
  const fields = (await readFile(join(folder, "result"), "utf8")).split(" ").map(Number);
  const [code = 1, began = 0, ended = 0, allowed = 0, limit] = fields;
  const output = async (name: string) =>
    joinHalves(
      await readFile(join(folder, `${name}.head`)),
      await readFile(join(folder, `${name}.tail`)),
      limit,
    );
  const [stdout, stderr] = await Promise.all([output("stdout"), output("stderr")]);
  return {
    code,
    timedOut: code === 124 && ended - began >= allowed,
    stdout: stdout.bytes,
    stderr: stderr.bytes,
    truncated: stdout.truncated || stderr.truncated,
    ms: Math.round((ended - began) * 1000),
  };
}

export async function waitDetached(sandboxFolder: string, id: string, ms: number) {
  const folder = folderOf(sandboxFolder, id);
  const deadline = performance.now() + ms;
  let wake = () => {};
  const watchers: FSWatcher[] = [];
  try {
    for (const path of [folder, dirname(dirname(folder))]) {
      watchers.push(watch(path, (event) => event === "rename" && wake()).on("error", () => {}));
    }
  } catch {
    // Polling covers a machine that is out of watches, as it does a supervisor that was killed.
  }
  try {
    for (;;) {
      // In this order, a command that ends between the two looks is not taken for lost.
      const alive = isAlive(folder);
      if (existsSync(join(folder, "result"))) return (await unless(["ENOENT"], readResult(folder))) ?? "lost";
      if (!alive) return "lost";
      const left = deadline - performance.now();
      if (left <= 0) return "running";
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, Math.min(left, 200));
        wake = () => resolve(clearTimeout(timer));
      });
    }
  } finally {
    for (const watcher of watchers) watcher.close();
  }
}
