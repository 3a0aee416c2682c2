import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { DatabaseSync } from "node:sqlite";

/** A lock that nothing refers to would be collected, and let go. */
const held = new Set<DatabaseSync>();

const busy = 5;

/**
 * Two processes on one PGlite folder would corrupt it. Returns the function that unlocks.
 *
 * SQLite is Node's only way to a lock that the kernel holds. Unlike a file with a process id, such a lock
 * ends with its process, is not fooled by a reused id, and holds between containers that share a volume.
 */
export function lockFolder(directory: string): () => void {
  const { DatabaseSync } = process.getBuiltinModule("node:sqlite");
  const lock = new DatabaseSync(join(directory, "docket.lock"));
  const holderFile = join(directory, "docket.pid");
  try {
    lock.exec("pragma journal_mode = off; begin exclusive");
  } catch (error) {
    lock.close();
    if ((error as { errcode?: number }).errcode !== busy) throw error;
    const holder = readFileSync(holderFile, { encoding: "utf8", flag: "a+" });
    throw new Error(`Process ${holder} is using ${directory}. Stop it, or set another DOCKET_DATA_DIR.`);
  }
  held.add(lock);
  writeFileSync(holderFile, String(process.pid));
  return () => {
    if (held.delete(lock)) lock.close();
  };
}
