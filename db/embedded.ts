import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { casing, type Database } from "./connect.ts";
import { lockFolder } from "./folder-lock.ts";
import { exitOnPanic } from "./panic.ts";
import { yieldAfterQueries } from "./yield.ts";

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
