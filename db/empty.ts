/** Making a new PGlite takes 3 s, and loading a copy of an empty one takes a fifth of that. */
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { findPackageJSON } from "node:module";
import { join } from "node:path";

/** An empty database, which is made once for each version of PGlite and kept in `cache`. */
export async function emptyDatabase(cache: string): Promise<Blob> {
  const manifest = findPackageJSON("@electric-sql/pglite", import.meta.url) ?? "";
  const { version } = JSON.parse(await readFile(manifest, "utf8"));
  const file = join(cache, `empty-pglite-${version}.tar`);
  if (!existsSync(file)) {
    const { PGlite } = await import("@electric-sql/pglite");
    await using pglite = await PGlite.create();
    const draft = `${file}.${randomUUID()}`;
    await mkdir(cache, { recursive: true, mode: 0o700 });
    await writeFile(draft, await (await pglite.dumpDataDir("none")).bytes(), { flush: true });
    await rename(draft, file);
  }
  return new Blob([await readFile(file)]);
}
