import { sql } from "drizzle-orm";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { appliedMigrations, query } from "#db/catalogue.ts";
import type { Db } from "#db/connect.ts";
import { bundledPath } from "#lib/config/bundled.ts";
import type { Env } from "#lib/config/env.ts";
import { type Check, check } from "#lib/setup/check.ts";

export function checkDatabase(env: Env, open: () => Promise<Db>): Promise<Check> {
  const advice = env.DATABASE_URL
    ? "Check DATABASE_URL, and that its server is running."
    : "Check DOCKET_DATA_DIR, its permissions and the free space there.";
  return check("database", advice, async () => {
    const [server] = await query<{ version: string; isReadOnly: boolean }>(
      await open(),
      sql`select split_part(current_setting('server_version'), ' ', 1) as version,
        current_setting('transaction_read_only')::boolean as "isReadOnly"`,
    );
    if (server?.isReadOnly)
      return { status: "fail", hint: "The database is read-only. Point DATABASE_URL at the primary." };
    const url = URL.parse(env.DATABASE_URL ?? "");
    const place = env.DATABASE_URL ? `at ${url?.host}${url?.pathname}` : `embedded in ${env.DOCKET_DATA_DIR}`;
    return { status: "ok", hint: `Postgres ${server?.version}, ${place}.` };
  });
}

export function checkMigrations(db: Db): Promise<Check> {
  const advice = "Start or deploy Docket again, which runs the migrations.";
  return check("migrations", advice, async () => {
    const applied = await appliedMigrations(db);
    const known = readMigrationFiles({ migrationsFolder: bundledPath("db", "migrations") }).map(
      ({ hash }) => hash,
    );
    if (applied.some((hash) => !known.includes(hash))) {
      const hint = "Another version of Docket migrated this database. Run that version, or a later one.";
      return { status: "fail", hint };
    }
    const count = `${applied.length} of ${known.length} applied.`;
    return applied.length < known.length
      ? { status: "fail", hint: `${count} ${advice}` }
      : { status: "ok", hint: count };
  });
}
