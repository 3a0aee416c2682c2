/** Rows go into the schema that they came from, and only then do later migrations run. */
import { createReadStream } from "node:fs";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { bundledPath } from "#lib/config/bundled.ts";
import type { Env } from "#lib/config/env.ts";
import { messageOf } from "#lib/config/log.ts";
import { openDatabase } from "#lib/runtime.ts";
import { type Counts, headerSchema } from "./format.ts";
import { load } from "./load.ts";

/** Fills the database that `env` names, which must hold no data. A failure leaves it so. */
export async function restore(
  env: Env,
  file: string,
  migrations = bundledPath("db", "migrations"),
): Promise<Counts> {
  const lines = linesOf(file);
  const { data: header } = headerSchema.safeParse((await lines.next()).value);
  if (!header) throw new Error(`${file} is not a backup that this version of Docket can read.`);
  const known = readMigrationFiles({ migrationsFolder: migrations });
  if (header.migrations.some((hash, index) => hash !== known[index]?.hash))
    throw new Error(
      `${file} has a schema that this version of Docket does not know. Restore it with the version that made it, or a later one.`,
    );

  const { db, close } = await openAfter(env, migrations, header.migrations.length);
  const counts = await db.transaction((tx) => load(tx, header, lines)).finally(close);
  await (await openDatabase(env, { migrations })).close();
  return counts;
}

async function* linesOf(file: string): AsyncGenerator<unknown> {
  // An error reaches the loop below, through the last stream.
  const input = pipeline(createReadStream(file), createGunzip(), () => {});
  try {
    for await (const line of createInterface({ input })) yield JSON.parse(line);
  } catch (error) {
    throw new Error(`${file} cannot be read as a whole backup: ${messageOf(error)}`);
  }
}

async function openAfter(env: Env, migrations: string, count: number) {
  const folder = await mkdtemp(join(tmpdir(), "docket-migrations-"));
  try {
    await cp(migrations, folder, { recursive: true });
    const file = join(folder, "meta", "_journal.json");
    const journal: { entries: unknown[] } = JSON.parse(await readFile(file, "utf8"));
    await writeFile(file, JSON.stringify({ entries: journal.entries.slice(0, count) }));
    return await openDatabase(env, { migrations: folder });
  } finally {
    await rm(folder, { recursive: true });
  }
}
