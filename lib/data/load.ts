import { sql } from "drizzle-orm";
import { appliedMigrations, readTables, type Table } from "#db/catalogue.ts";
import type { Db } from "#db/connect.ts";
import { deliveries, repositories } from "#db/schema.ts";
import { type Counts, type Header, rowSchema } from "./format.ts";

const batchBytes = 2 * 1024 * 1024;

const useEmpty = "Give DATABASE_URL a new database, or move the data folder's postgres folder aside.";

/** Puts a backup's rows in place, within the caller's transaction. */
export async function load(tx: Db, header: Header, lines: AsyncIterable<unknown>): Promise<Counts> {
  const tables = (await readTables(tx)).filter(({ name }) => name in header.tables);
  await makeRoom(tx, header, tables);

  const counts: Counts = Object.fromEntries(tables.map(({ name }) => [name, 0]));
  for await (const { name, rows } of batchesOf(lines)) {
    const table = tables.find((each) => each.name === name);
    if (!table) throw new Error(`The backup has rows for "${name}", which is not one of Docket's tables.`);
    await insert(tx, table, header.tables[name] ?? [], rows);
    counts[name] = (counts[name] ?? 0) + rows.length;
  }
  for (const [name, value] of Object.entries(header.sequences))
    await tx.execute(sql`select setval(quote_ident(${name})::regclass, ${value}::bigint)`);
  return counts;
}

async function makeRoom(tx: Db, header: Header, tables: Table[]): Promise<void> {
  const names = sql.join(
    tables.map(({ name }) => sql.identifier(name)),
    sql`, `,
  );
  await tx.execute(sql`lock table ${names}`);
  if ((await tx.$count(repositories)) + (await tx.$count(deliveries)) > 0)
    throw new Error(`The database holds data already, so nothing was changed. ${useEmpty}`);
  if ((await appliedMigrations(tx)).join() !== header.migrations.join())
    throw new Error(`The database's schema is later than the backup's. ${useEmpty}`);
  // A Docket that has only been started has left a few marks.
  await tx.execute(sql`truncate ${names}`);
}

async function* batchesOf(lines: AsyncIterable<unknown>) {
  let batch = { name: "", rows: [] as string[], bytes: 0 };
  for await (const line of lines) {
    const [name, values] = rowSchema.parse(line);
    if (name !== batch.name || batch.bytes > batchBytes) {
      if (batch.rows.length > 0) yield batch;
      batch = { name, rows: [], bytes: 0 };
    }
    const row = JSON.stringify(values);
    batch.rows.push(row);
    batch.bytes += row.length;
  }
  if (batch.rows.length > 0) yield batch;
}

/** Names and types come from the catalogue, so nothing in the file is run as SQL. */
async function insert(tx: Db, { name, columns }: Table, order: string[], rows: string[]): Promise<void> {
  const names = columns.map((column) => sql.identifier(column.name));
  const values = columns.map((column) =>
    sql.raw(`(value ->> ${order.indexOf(column.name)})::${column.type}`),
  );
  await tx.execute(
    sql`insert into ${sql.identifier(name)} ${names} overriding system value
      select ${sql.join(values, sql`, `)} from jsonb_array_elements(${`[${rows}]`}::text::jsonb)`,
  );
}
