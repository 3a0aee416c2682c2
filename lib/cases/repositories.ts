import { eq } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { type Repository, repositories } from "#db/schema.ts";
import { settingsInForce } from "#lib/config/settings.ts";

export type RepositoryReading = Omit<Repository, "dryRun" | "removed">;

export const settingsOf = (repository: Pick<Repository, "settings">) =>
  settingsInForce(repository.settings.toString());

export async function saveRepository(db: Db, reading: RepositoryReading): Promise<Repository> {
  const repository = { ...reading, dryRun: settingsOf(reading).settings.dryRun, removed: false };
  await db
    .insert(repositories)
    .values(repository)
    .onConflictDoUpdate({ target: repositories.id, set: repository });
  return repository;
}

export async function findRepository(db: Db, id: number): Promise<Repository | undefined> {
  const [repository] = await db.select().from(repositories).where(eq(repositories.id, id));
  return repository;
}
