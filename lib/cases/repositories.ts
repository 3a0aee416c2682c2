import { eq, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { type Repository, repositories } from "#db/schema.ts";
import type { Env } from "#lib/config/env.ts";
import { settingsInForce } from "#lib/config/settings.ts";

export type RepositoryReading = Omit<
  Repository,
  "dryRun" | "removed" | "validSettings" | "pausedBy" | "turnAt"
>;

export const siteOf = ({ cloneUrl }: Pick<Repository, "cloneUrl">) => cloneUrl.replace(/\.git$/, "");

export const settingsOf = ({ settings, validSettings }: { settings: Buffer; validSettings?: Buffer }) =>
  settingsInForce(settings.toString(), validSettings?.toString());

/** The operator can put every repository into a dry run. */
export function settingsToActOn(repository: Repository, { variables }: Env) {
  const { settings, error } = settingsOf(repository);
  return { settings: { ...settings, dryRun: settings.dryRun || variables.DOCKET_DRY_RUN === "true" }, error };
}

export async function saveRepository(db: Db, reading: RepositoryReading): Promise<Repository> {
  const { settings, error } = settingsInForce(reading.settings.toString());
  const fresh = { ...reading, removed: false, ...(!error && { validSettings: reading.settings }) };
  // A mistake in the file never ends a dry run.
  const dryRun = error ? sql`${repositories.dryRun} or ${settings.dryRun}` : settings.dryRun;
  const [repository] = await db
    .insert(repositories)
    .values({ ...fresh, dryRun: settings.dryRun })
    .onConflictDoUpdate({ target: repositories.id, set: { ...fresh, dryRun } })
    .returning();
  if (!repository) throw new Error("The repository was not stored.");
  return repository;
}

export async function findRepository(db: Db, id: number): Promise<Repository | undefined> {
  const [repository] = await db.select().from(repositories).where(eq(repositories.id, id));
  return repository;
}
