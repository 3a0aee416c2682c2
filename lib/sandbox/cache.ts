/** Snapshots, mirrors and downloads on disk, and the limit on their size. */
import { statSync } from "node:fs";
import { mkdir, readFile, readlink, rename, symlink, utimes, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { digest, entries, exec, moveToTrash, remove, unless } from "./files.ts";
import { foldersUsedBy, readLayout } from "./layout.ts";

/** Longer than it takes to get from asking for a folder to a sandbox that records its use. */
const graceMs = 5 * 60_000;
const claimLifeMs = 24 * 3_600_000;

/** Claims are numbered links, so that of all who find the last holder gone, only one takes over. */
export async function claim(root: string, key: string, name: string, exists: (name: string) => boolean) {
  const folder = join(root, "claims", digest(key));
  await mkdir(folder, { recursive: true });
  for (;;) {
    const count = (await entries(folder)).length;
    const holder = count > 0 && (await readlink(join(folder, `${count - 1}`)));
    if (holder && (holder === name || exists(holder))) return holder;
    await unless(["EEXIST"], symlink(name, join(folder, `${count}`)));
  }
}

/** Marks a folder as just used, and says whether it exists. */
export async function touch(folder: string): Promise<boolean> {
  const touched = utimes(folder, new Date(), new Date()).then(() => true);
  return (await unless(["ENOENT"], touched)) ?? false;
}

const usedAt = (folder: string) => statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
const isRecent = (folder: string) => Date.now() - usedAt(folder) < graceMs;

async function measure(folder: string): Promise<number> {
  const { stdout } = await exec("du", ["-sk", folder]).catch((error: { stdout?: string }) => error);
  return (Number.parseInt(stdout ?? "", 10) || 0) * 1024;
}

/** Measuring takes seconds, so a size is kept for as long as the folder cannot have changed. */
async function sizeOf(folder: string, file: string, changedAt: number): Promise<number> {
  const stored = Number(await unless(["ENOENT"], readFile(file, "utf8")));
  if (stored && usedAt(file) > changedAt) return stored;
  const size = await measure(folder);
  await unless(["ENOENT"], writeFile(file, `${size}`));
  return size;
}

async function foldersOf(root: string, kind: string): Promise<string[]> {
  return (await entries(join(root, kind))).map((name) => join(root, kind, name));
}

async function foldersInUse(root: string): Promise<Set<string>> {
  const sandboxes = await Promise.all((await foldersOf(root, "sandboxes")).map(readLayout));
  const snapshots = await Promise.all((await foldersOf(root, "snapshots")).map(readLayout));
  return new Set([
    ...sandboxes.flatMap((layout) => (layout ? foldersUsedBy(layout) : [])),
    ...snapshots.flatMap((layout) => layout?.layers ?? []),
  ]);
}

/** Removes the least recently used folders until the rest fit, but none that something lies on. */
export async function evict(root: string, limitBytes: number): Promise<void> {
  for (const folder of await foldersOf(root, "claims")) {
    if (Date.now() - usedAt(folder) > claimLifeMs) await remove(folder);
  }
  const sizes = new Map<string, number>();
  await mkdir(join(root, "sizes"), { recursive: true });
  for (const folder of await foldersOf(root, "snapshots"))
    sizes.set(folder, await sizeOf(folder, join(folder, "size"), 0));
  for (const folder of await foldersOf(root, "downloads")) {
    // Not inside the folder, where an install could put a link in its place.
    sizes.set(folder, await sizeOf(folder, join(root, "sizes", basename(folder)), usedAt(folder)));
  }
  for (const folder of await foldersOf(root, "mirrors")) sizes.set(folder, await measure(folder));
  while (sizes.values().reduce((sum, size) => sum + size, 0) > limitBytes) {
    const inUse = await foldersInUse(root);
    const free = [...sizes.keys()].filter((folder) => !inUse.has(folder) && !isRecent(folder));
    const [oldest] = free.sort((one, other) => usedAt(one) - usedAt(other));
    if (!oldest) return;
    sizes.delete(oldest);
    const trashed = await moveToTrash(root, oldest);
    // Whoever wants a folder touches it first, so a use that began since the look above shows here.
    if (trashed && isRecent(trashed)) await unless(["ENOTEMPTY"], rename(trashed, oldest));
    if (trashed) await remove(trashed);
  }
}
