import { join } from "node:path";
import { digest, entries, moveToTrash, remove } from "./files.ts";
import { readLayout } from "./layout.ts";

/** Removes a source's mirror, downloads and memory, and every snapshot that was made from that mirror. */
export async function forgetSource(root: string, sourceKey: string): Promise<void> {
  const name = digest(sourceKey);
  const folders = ["downloads", "sizes", "memory", "mirrors"].map((kind) =>
    join(/* turbopackIgnore: true */ root, kind, name),
  );
  for (const entry of await entries(join(root, "snapshots"))) {
    const folder = join(root, "snapshots", entry);
    // By its end, since the data folder may have been moved.
    if ((await readLayout(folder))?.mirror?.endsWith(name)) folders.unshift(folder);
  }
  for (const folder of folders) {
    const trashed = await moveToTrash(root, folder);
    if (trashed) await remove(trashed);
  }
}
