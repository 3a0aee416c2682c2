import { createWriteStream, existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { sql } from "drizzle-orm";
import { appliedMigrations, query, readTables } from "#db/catalogue.ts";
import type { Db } from "#db/connect.ts";
import { type Counts, format, toLine } from "./format.ts";

/** Writes the database as it is at one moment. The file appears whole or not at all, and only its owner reads it. */
export async function backUp(db: Db, file: string): Promise<Counts> {
  if (existsSync(file)) throw new Error(`${file} exists already. Give the backup a new name.`);
  if (!existsSync(dirname(file))) throw new Error(`There is no folder ${dirname(file)}.`);
  const draft = `${file}.${process.pid}.draft`;
  const counts: Counts = {};
  const write = (tx: Db) =>
    pipeline(linesOf(tx, counts), createGzip(), createWriteStream(draft, { mode: 0o600, flush: true }));
  try {
    await db.transaction(write, { isolationLevel: "repeatable read", accessMode: "read only" });
    await rename(draft, file);
    return counts;
  } finally {
    await rm(draft, { force: true });
  }
}

async function* linesOf(tx: Db, counts: Counts): AsyncGenerator<string> {
  const tables = await readTables(tx);
  const sequences = await query<{ name: string; value: string }>(
    tx,
    sql`select sequencename as name, last_value::text as value
      from pg_sequences where schemaname = 'public' and last_value is not null`,
  );
  yield toLine({
    format,
    migrations: await appliedMigrations(tx),
    tables: Object.fromEntries(
      tables.map(({ name, columns }) => [name, columns.map((column) => column.name)]),
    ),
    sequences: Object.fromEntries(sequences.map(({ name, value }) => [name, value])),
  });

  for (const { name, columns } of tables) {
    const values = columns.map((column) => sql`${sql.identifier(column.name)}::text`);
    await tx.execute(
      sql`declare reader cursor for select json_build_array${values} as row from ${sql.identifier(name)}`,
    );
    counts[name] = 0;
    for (;;) {
      const batch = await query<{ row: (string | null)[] }>(tx, sql`fetch 100 from reader`);
      if (batch.length === 0) break;
      counts[name] += batch.length;
      // Each write to gzip is a round trip to another thread.
      yield batch.map(({ row }) => toLine([name, row])).join("");
    }
    await tx.execute(sql`close reader`);
  }
}
