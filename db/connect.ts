import type { EventEmitter } from "node:events";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { PGlite } from "@electric-sql/pglite";
import { attachDatabasePool } from "@vercel/functions/db-connections";
import { sql } from "drizzle-orm";
import type { PgDatabase, PgQueryResultHKT } from "drizzle-orm/pg-core";
import { lockFolder } from "./folder-lock.ts";
import { exitOnPanic } from "./panic.ts";
import { yieldAfterQueries } from "./yield.ts";

/** A connection or a transaction. PGlite has one connection, so inside a transaction use only `tx`. */
export type Db = PgDatabase<PgQueryResultHKT>;

export type Database = { db: Db; pglite?: PGlite; close(): Promise<void> };

const casing = "snake_case";

export type Server = { url: string; neonProxy?: string | undefined };

/** Opens a Postgres server. With a folder of migrations, it brings the schema up to date. */
export async function openServer(server: Server, migrationsFolder: string | undefined): Promise<Database> {
  const isNeon = server.neonProxy || URL.parse(server.url)?.hostname.endsWith(".neon.tech");
  const options = { connectionString: server.url, connectionTimeoutMillis: 10_000, idleTimeoutMillis: 5_000 };
  const { db, pool, migrate } = await (isNeon ? overWebSocket(options, server.neonProxy) : overTcp(options));
  // A dropped connection fails the query that uses it. Unheard, it would also end the process.
  pool.on("error", () => {}).on("connect", (client: Client) => client.on("error", () => {}));
  reclaimDropped(pool);
  // Vercel then suspends a function only after its idle connections have closed.
  attachDatabasePool(pool);
  try {
    await db.transaction(async (tx) => {
      if (!migrationsFolder) return;
      await lockName(tx, "migrations");
      await migrate(migrationsFolder);
    });
  } catch (error) {
    await pool.end();
    throw error;
  }
  return { db, close: () => pool.end() };
}

/** Drizzle never gives back a connection that drops at `begin`. After ten of those the pool would have none. */
function reclaimDropped(pool: Pool): void {
  const lent = new WeakSet<Client>();
  pool.on("acquire", (client: Client) => lent.add(client));
  pool.on("release", (_, client: Client) => lent.delete(client));
  pool.on("connect", (client: Client) =>
    client.once("end", () => {
      if (!lent.has(client)) return;
      client.release(true);
      // Its borrower may still try, and a second release throws.
      client.release = () => {};
    }),
  );
}

type Client = EventEmitter & { release(destroy: boolean): void };
type PoolOptions = { connectionString: string };
type Pool = EventEmitter & { end(): Promise<void> };
type Driver = { db: Db; pool: Pool; migrate(migrationsFolder: string): Promise<void> };

async function overTcp(options: PoolOptions): Promise<Driver> {
  const { default: pg } = await import("pg");
  const { drizzle } = await import("drizzle-orm/node-postgres");
  const { migrate } = await import("drizzle-orm/node-postgres/migrator");
  const pool = new pg.Pool(options);
  const db = drizzle(pool, { casing });
  return { db, pool, migrate: (migrationsFolder) => migrate(db, { migrationsFolder }) };
}

/** Neon's other way in, HTTP, has no interactive transactions. */
async function overWebSocket(options: PoolOptions, proxy: string | undefined): Promise<Driver> {
  const neon = await import("@neondatabase/serverless");
  const { drizzle } = await import("drizzle-orm/neon-serverless");
  const { migrate } = await import("drizzle-orm/neon-serverless/migrator");
  if (proxy) {
    const { protocol, host, pathname } = new URL(proxy);
    // Only Neon's own servers take the password before they have asked for it.
    const useSecureWebSocket = protocol === "wss:";
    Object.assign(neon.neonConfig, { wsProxy: host + pathname, useSecureWebSocket, pipelineConnect: false });
  }
  const pool = new neon.Pool(options);
  const db = drizzle(pool, { casing });
  return { db, pool, migrate: (migrationsFolder) => migrate(db, { migrationsFolder }) };
}

/** PGlite's own conversion of bytes takes longer than storing them. */
const bytea = 17;
const quickBytes = {
  serializers: { [bytea]: (bytes: Uint8Array) => `\\x${Buffer.from(bytes).toString("hex")}` },
  parsers: { [bytea]: (text: string) => Buffer.from(text.slice(2), "hex") },
};

/** Opens PGlite in `directory`, or without one in memory, from a dump if there is one. It migrates as `openServer` does. */
export async function openEmbedded(
  directory: string | undefined,
  migrationsFolder: string | undefined,
  loadDataDir?: Blob,
): Promise<Database> {
  const { PGlite } = await import("@electric-sql/pglite");
  const { drizzle } = await import("drizzle-orm/pglite");
  const { migrate } = await import("drizzle-orm/pglite/migrator");
  if (directory) mkdirSync(directory, { recursive: true, mode: 0o700 });
  // Run from the old copy, Docket would repeat what it has done since.
  const moved = directory && join(/* turbopackIgnore: true */ directory, "postgres.moved");
  if (moved && existsSync(/* turbopackIgnore: true */ moved))
    throw new Error(
      `This data was moved to a Postgres server. Set DATABASE_URL, or rename ${moved} to go back.`,
    );
  const unlock = directory ? lockFolder(directory) : undefined;
  const dataDir = directory && join(directory, "postgres");
  if (dataDir && !existsSync(/* turbopackIgnore: true */ dataDir)) {
    // Made aside and moved in whole, so that a kill during the first start leaves nothing half made.
    const draft = `${dataDir}.draft`;
    rmSync(draft, { recursive: true, force: true });
    await (await PGlite.create(draft)).close();
    renameSync(draft, dataDir);
  }
  const pglite = await PGlite.create({ dataDir, loadDataDir, ...quickBytes });
  exitOnPanic(pglite);
  yieldAfterQueries(pglite);
  const db = drizzle(pglite, { casing });
  if (migrationsFolder) await migrate(db, { migrationsFolder });
  return { db, pglite, close: () => pglite.close().then(unlock) };
}

/** Waits for the lock of this name, and holds it until the transaction ends. That survives a pooler such as Neon's. */
export async function lockName(tx: Db, name: string): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(hashtextextended(${name}, 0))`);
}

/** A moment on the database's clock, which is the one that all workers share. */
export function fromNow(ms: number) {
  return sql`clock_timestamp() + make_interval(secs => ${ms / 1000})`;
}
