/** What a database says that it holds. Nothing here is a list that a new table could be missing from. */
import { type SQL, sql } from "drizzle-orm";
import type { Db } from "./connect.ts";

export type Table = {
  name: string;
  /** Those that hold a value of their own, and not one computed from the others. */
  columns: { name: string; type: string }[];
  /** The other tables that its rows refer to. */
  parents: string[];
};

/** Every driver that Docket uses answers with `rows`, though Drizzle's common type does not say so. */
export async function query<Row>(db: Db, statement: SQL): Promise<Row[]> {
  return ((await db.execute(statement)) as { rows: Row[] }).rows;
}

/** Each table comes after those that it refers to. */
export async function readTables(db: Db): Promise<Table[]> {
  const tables = await query<Table>(
    db,
    sql`select relname as name,
        (select json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) order by attnum)
          from pg_attribute where attrelid = t.oid and attnum > 0 and not attisdropped and attgenerated = '') as columns,
        (select coalesce(json_agg(p.relname), '[]') from pg_constraint join pg_class p on p.oid = confrelid
          where conrelid = t.oid and contype = 'f' and p.oid <> t.oid) as parents
      from pg_class t where relkind = 'r' and relnamespace = 'public'::regnamespace order by relname`,
  );
  const withAncestors = (table: Table): Table[] => [
    ...tables.filter(({ name }) => table.parents.includes(name)).flatMap(withAncestors),
    table,
  ];
  return [...new Set(tables.flatMap(withAncestors))];
}

/** The hashes of the migrations that have run, in order. */
export async function appliedMigrations(db: Db): Promise<string[]> {
  const rows = await query<{ hash: string }>(
    db,
    sql`select hash from drizzle.__drizzle_migrations order by created_at`,
  );
  return rows.map(({ hash }) => hash);
}
