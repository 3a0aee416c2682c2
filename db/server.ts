import type { EventEmitter } from "node:events";
import { attachDatabasePool } from "@vercel/functions/db-connections";
import { casing, type Database, type Db, lockName } from "./connect.ts";

type Server = { url: string; neonProxy?: string | undefined };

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
