/** Snapshots on disk. One appears by a single rename, so a kill never leaves half of one. */
import { mkdir, readlink, rename, symlink } from "node:fs/promises";
import { join } from "node:path";
import { digest, entries, unless } from "./files.ts";

export const snapshotFolder = (root: string, key: string) => join(root, "snapshots", digest(key));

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

export async function keepSnapshot(root: string, disk: string, key: string): Promise<void> {
  await mkdir(join(root, "snapshots"), { recursive: true });
  await unless(["ENOENT", "ENOTEMPTY", "EEXIST"], rename(disk, snapshotFolder(root, key)));
}
