/** Small results that are worth keeping for an hour, in a folder that any process may share. */
import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { digest, entries, unless } from "./files.ts";
import type { Memory } from "./sandbox.ts";

const lifeMs = 3_600_000;

export function memoryIn(folder: string): Memory {
  async function isOld(file: string): Promise<boolean> {
    const written = await unless(["ENOENT"], stat(file));
    return written !== undefined && Date.now() - written.mtimeMs > lifeMs;
  }
  return {
    async get(key) {
      const file = join(folder, digest(key));
      return (await isOld(file)) ? undefined : unless(["ENOENT"], readFile(file, "utf8"));
    },
    async set(key, value) {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      for (const file of (await entries(folder)).map((name) => join(folder, name))) {
        if (await isOld(file)) await rm(file, { force: true });
      }
      const draft = join(folder, randomUUID());
      await writeFile(draft, value);
      await rename(draft, join(folder, digest(key)));
    },
  };
}
