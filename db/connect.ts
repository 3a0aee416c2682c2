import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { PGlite } from "@electric-sql/pglite";
import { sql } from "drizzle-orm";
import type { PgDatabase, PgQueryResultHKT } from "drizzle-orm/pg-core";
import { lockFolder } from "./folder-lock.ts";

/** A connection or a transaction. PGlite has one connection, so inside a transaction use only `tx`. */
export type Db = PgDatabase<PgQueryResultHKT>;

export type Database = { db: Db; pglite?: PGlite; close(): Promise<void> };

const casing = "snake_case";
const migrationLock = 0xd0c7;

/** Opens a Postgres server and brings its schema up to date. */
export async function openServer(url: string, migrationsFolder: string): Promise<Database> {
  const { default: pg } = await import("pg");
  const { drizzle } = await import("drizzle-orm/node-postgres");
  const { migrate } = await import("drizzle-orm/node-postgres/migrator");
  const pool = new pg.Pool({ connectionString: url, connectionTimeoutMillis: 10_000 });
  // A dropped connection fails the query that uses it. Unheard, it would also end the process.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const db = drizzle(pool, { casing });
  try {
    await db.transaction(async (tx) => {
      await tx.execute(sql`select pg_advisory_xact_lock(${migrationLock})`);
      await migrate(db, { migrationsFolder });
    });
  } catch (error) {
    await pool.end();
    throw error;
  }
  return { db, close: () => pool.end() };
}

/** Opens PGlite in `directory`, or in memory without one, and brings its schema up to date. */
export async function openEmbedded(
  directory: string | undefined,
  migrationsFolder: string,
): Promise<Database> {
  const { PGlite } = await import("@electric-sql/pglite");
  const { drizzle } = await import("drizzle-orm/pglite");
  const { migrate } = await import("drizzle-orm/pglite/migrator");
  if (directory) mkdirSync(directory, { recursive: true, mode: 0o700 });
  const unlock = directory ? lockFolder(directory) : undefined;
  const dataDir = directory && join(directory, "postgres");
  if (dataDir && !existsSync(dataDir)) {
    // Made aside and moved in whole, so that a kill during the first start leaves nothing half made.
    const draft = `${dataDir}.draft`;
    rmSync(draft, { recursive: true, force: true });
    await (await PGlite.create(draft)).close();
    renameSync(draft, dataDir);
  }
  const pglite = await PGlite.create({ dataDir });
  const db = drizzle(pglite, { casing });
  await migrate(db, { migrationsFolder });
  return { db, pglite, close: () => pglite.close().then(unlock) };
}

/** A moment on the database's clock, which is the one that all workers share. */
export function fromNow(ms: number) {
  return sql`clock_timestamp() + make_interval(secs => ${ms / 1000})`;
}
