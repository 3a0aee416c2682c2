/** What a connection is, whether server.ts or embedded.ts opened it. */
import type { PGlite } from "@electric-sql/pglite";
import { sql } from "drizzle-orm";
import type { PgDatabase, PgQueryResultHKT } from "drizzle-orm/pg-core";

/** A connection or a transaction. PGlite has one connection, so inside a transaction use only `tx`. */
export type Db = PgDatabase<PgQueryResultHKT>;

export type Database = { db: Db; pglite?: PGlite; close(): Promise<void> };

export const casing = "snake_case";

/** Waits for the lock of this name, and holds it until the transaction ends. That survives a pooler such as Neon's. */
export async function lockName(tx: Db, name: string): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(hashtextextended(${name}, 0))`);
}

/** A moment on the database's clock, which is the one that all workers share. */
export function fromNow(ms: number) {
  return sql`clock_timestamp() + make_interval(secs => ${ms / 1000})`;
}
