/**
 * Production marks its database, so that a preview can tell it from a copy. The mark is a comment on a schema. That
 * needs no table, so a preview can read it whatever the version, and each copy that inherits it is somewhere else.
 */
import { hash } from "node:crypto";
import { sql } from "drizzle-orm";
import { query } from "#db/catalogue.ts";
import type { Db } from "#db/connect.ts";
import type { Env } from "#lib/config/env.ts";

/** The same for Neon's pooled and direct addresses of one database. */
function addressOf({ DATABASE_URL, DOCKET_DATA_DIR }: Env): string {
  if (!DATABASE_URL) return DOCKET_DATA_DIR;
  const { hostname = "", port, pathname } = URL.parse(DATABASE_URL) ?? {};
  return `${hostname.replace("-pooler.", ".")}:${port || 5432}${pathname}`;
}

/** The address outlives a restart of the server. The server's start is the same under each of its addresses. */
async function readMarks(env: Env, db: Db) {
  const [found] = await query<{ running: string; stored: string | null }>(
    db,
    sql`select extract(epoch from pg_postmaster_start_time()) || current_database() as running,
      obj_description(to_regnamespace('drizzle'), 'pg_namespace') as stored`,
  );
  const own = [addressOf(env), found?.running ?? ""].map((name) => hash("sha256", name));
  return { own, stored: found?.stored ?? "" };
}

export async function markAsProductions(env: Env, db: Db): Promise<void> {
  const { own } = await readMarks(env, db);
  await db.execute(sql.raw(`comment on schema drizzle is 'production ${own.join(" ")}'`));
}

export async function refuseProductions(env: Env, db: Db): Promise<void> {
  const { own, stored } = await readMarks(env, db);
  if (!own.some((mark) => stored.includes(mark))) return;
  const variable = env.DATABASE_URL ? "DATABASE_URL" : "DOCKET_DATA_DIR";
  throw new Error(
    `This is a preview, but ${variable} is production's. Give the preview a database of its own.`,
  );
}
