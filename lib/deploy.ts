/** What a deploy does to its database, before the new code takes any request. */
import { bundledPath } from "#lib/config/bundled.ts";
import type { Env } from "#lib/config/env.ts";
import { markAsProductions } from "./production.ts";
import { openDatabase } from "./runtime.ts";

/** Says what it did. Throws, and so fails the deploy, if the schema cannot be brought up to date. */
export async function migrateAtDeploy(env: Env): Promise<string> {
  if (!env.DATABASE_URL) return "DATABASE_URL is not set, so there is nothing to migrate.";
  if (env.isPreview && !env.DOCKET_PREVIEW_DATABASE)
    return "This preview's database is not marked as its own, so it was not migrated. If it is, set DOCKET_PREVIEW_DATABASE=own.";

  const { db, close } = await openDatabase(env, { migrations: bundledPath("db", "migrations") });
  try {
    if (!env.isPreview) await markAsProductions(env, db);
  } finally {
    await close();
  }
  return "The database is up to date.";
}
