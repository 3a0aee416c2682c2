/** What a deploy does to its database, before the new code takes any request. */
import { createHash } from "node:crypto";
import { sql } from "drizzle-orm";
import { bundledPath } from "#lib/config/bundled.ts";
import type { Env } from "#lib/config/env.ts";
import { openDatabase } from "./runtime.ts";

/** The same for Neon's pooled and direct addresses of one database, and different for each copy of it. */
function stampOf(databaseUrl: string): string {
  const { hostname = "", port, pathname } = URL.parse(databaseUrl) ?? {};
  const address = `${hostname.replace("-pooler.", ".")}:${port || 5432}${pathname}`;
  return `production ${createHash("sha256").update(address).digest("hex")}`;
}

async function isProductions(env: Env, stamp: string): Promise<boolean> {
  const { db, close } = await openDatabase(env, { migrations: false });
  const isStamped = sql`nspname = 'drizzle' and obj_description(oid, 'pg_namespace') = ${stamp}`;
  return await db.$count(sql`pg_namespace`, isStamped).then(Boolean).finally(close);
}

/** Says what it did. Throws, and so fails the deploy, if the schema cannot be brought up to date. */
export async function migrateAtDeploy(env: Env): Promise<string> {
  if (!env.DATABASE_URL) return "DATABASE_URL is not set, so there is nothing to migrate.";
  if (env.isPreview && !env.DOCKET_PREVIEW_DATABASE)
    return "This preview's database is not marked as its own, so it was not migrated. If it is, set DOCKET_PREVIEW_DATABASE=own.";
  const stamp = stampOf(env.DATABASE_URL);
  if (env.isPreview && (await isProductions(env, stamp)))
    throw new Error(
      "DOCKET_PREVIEW_DATABASE says that this preview has its own database, but DATABASE_URL is production's. Give previews their own, or unset it.",
    );

  const { db, close } = await openDatabase(env, { migrations: bundledPath("db", "migrations") });
  try {
    // A comment needs no table, so a preview can read it whatever the schema's version.
    if (!env.isPreview) await db.execute(sql.raw(`comment on schema drizzle is '${stamp}'`));
  } finally {
    await close();
  }
  return "The database is up to date.";
}
