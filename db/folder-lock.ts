import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Two processes on one PGlite folder would corrupt it. Returns the function that unlocks. */
export function lockFolder(directory: string): () => void {
  const file = join(directory, "docket.pid");
  if (existsSync(file)) {
    const holder = Number(readFileSync(file, "utf8"));
    // A restarted container often gets the id of the process that it replaces.
    if (holder !== process.pid && isAlive(holder)) {
      throw new Error(`Process ${holder} is using ${directory}. Stop it, or set another DOCKET_DATA_DIR.`);
    }
    rmSync(file);
  }
  writeFileSync(file, String(process.pid), { flag: "wx" });
  return () => rmSync(file, { force: true });
}

function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
