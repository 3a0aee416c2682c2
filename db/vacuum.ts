import { sql } from "drizzle-orm";
import type { Database } from "./connect.ts";

/**
 * PGlite has no autovacuum. Without statistics the planner takes a large table for a tiny one, and sorts all of it
 * for each page. This does autovacuum's work for the tables that have grown by a fifth.
 */
export async function vacuumGrownTables({ db, pglite }: Database): Promise<void> {
  const grown = await pglite?.query<{ name: string }>(
    `select relname as name from pg_class
     where relkind = 'r' and relnamespace = 'public'::regnamespace
       and pg_relation_size(oid) / current_setting('block_size')::int > 1.2 * relpages + 8`,
  );
  for (const { name } of grown?.rows ?? []) await db.execute(sql`vacuum (analyze) ${sql.identifier(name)}`);
}
