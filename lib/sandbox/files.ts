import { execFile } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { mkdir, readdir, rename } from "node:fs/promises";
import { basename, join } from "node:path";
import { promisify } from "node:util";

export const exec = promisify(execFile);

/** A file name for any key. */
export const digest = (key: string) => createHash("sha256").update(key).digest("hex").slice(0, 32);

/** Gives `undefined` for the errors that only mean that another process got there first. */
export async function unless<T>(codes: string[], work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (codes.includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

export const entries = async (folder: string) => (await unless(["ENOENT"], readdir(folder))) ?? [];

/** Takes a folder out of use in one step, and says where it went. */
export async function moveToTrash(root: string, folder: string): Promise<string | undefined> {
  const target = join(root, "trash", `${basename(folder)}~${randomUUID()}`);
  await mkdir(join(root, "trash"), { recursive: true, mode: 0o700 });
  return unless(
    ["ENOENT"],
    rename(folder, target).then(() => target),
  );
}

/** Sandboxed code and overlays both leave folders that their owner cannot enter or write. */
export async function remove(folder: string): Promise<void> {
  const script = 'rm -rf -- "$1" || { chmod -R u+rwX -- "$1"; rm -rf -- "$1"; } || true';
  await exec("sh", ["-c", `exec 2>/dev/null; ${script}`, "sh", folder]);
}
