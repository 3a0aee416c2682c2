/** Each command's folder has a `pid` file: the `/proc/PID/stat` of the leader of its process group. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { entries } from "./files.ts";

function read(file: string) {
  try {
    const stat = readFileSync(file, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return { pid: Number.parseInt(stat, 10), state: fields[0], startedAt: fields[19] };
  } catch {
    return undefined;
  }
}

/** The start time tells the leader from a later process that was given the same id. */
function leader(commandFolder: string): number | undefined {
  const recorded = read(join(commandFolder, "pid"));
  const now = recorded && read(`/proc/${recorded.pid}/stat`);
  return now && now.startedAt === recorded?.startedAt && now.state !== "Z" ? now.pid : undefined;
}

export const isAlive = (commandFolder: string) => leader(commandFolder) !== undefined;

export function killGroup(pid: number | undefined): void {
  try {
    if (pid) process.kill(-pid, "SIGKILL");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

export async function killCommands(sandboxFolder: string): Promise<void> {
  const commands = join(sandboxFolder, "commands");
  for (const id of await entries(commands)) killGroup(leader(join(commands, id)));
}
