import { existsSync } from "node:fs";
import { mkdtemp, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { readEnv } from "#lib/config/env.ts";
import { backUp } from "#lib/data/backup.ts";
import type { Counts } from "#lib/data/format.ts";
import { restore as restoreInto } from "#lib/data/restore.ts";
import { openDatabase } from "#lib/runtime.ts";
import { variablesFile } from "#lib/setup/variables-file.ts";
import { operate, requireDatabase } from "./operations.ts";

const summary = (counts: Counts) =>
  `the database (repositories: ${counts.repositories}, cases: ${counts.cases}, rows: ${Object.values(counts).reduce((sum, count) => sum + count, 0)})`;

export async function backup(file: string): Promise<void> {
  const env = readEnv();
  console.log(`Saved ${summary(await operate(env, "backup", resolve(file)))} to ${file}.`);
  if (existsSync(variablesFile(env)))
    console.log(`The App's secrets are not in it. Keep a copy of ${variablesFile(env)} too.`);
}

export async function restore(file: string): Promise<void> {
  console.log(`Restored ${summary(await restoreInto(readEnv(), file))}.`);
}

export async function move(): Promise<void> {
  const env = readEnv();
  if (!env.DATABASE_URL)
    throw new Error("Set DATABASE_URL to the Postgres server that the data should move to.");
  const embedded = { ...env, DATABASE_URL: undefined };
  requireDatabase(embedded);
  // It stays open, so that no server can start and write to it meanwhile.
  const { db, close } = await openDatabase(embedded, { migrations: false });
  const folder = await mkdtemp(join(env.DOCKET_DATA_DIR, "move-"));
  try {
    const file = join(folder, "backup.gz");
    await backUp(db, file);
    console.log(
      `Copied ${summary(await restoreInto(env, file))}. Start Docket with this DATABASE_URL from now on.`,
    );
  } finally {
    await rm(folder, { recursive: true });
    await close();
  }
  const old = join(env.DOCKET_DATA_DIR, "postgres");
  await rename(old, `${old}.moved`);
  console.log(`Once it works, you can delete ${old}.moved.`);
}

export async function forget(repository: string, { yes = false }: { yes?: boolean }): Promise<void> {
  const found = await operate(readEnv(), "forget", [repository, yes]);
  const what = `${found.name} (cases: ${found.cases}, deliveries: ${found.deliveries}), with its source and caches`;
  console.log(yes ? `Deleted ${what}.` : `This would delete ${what}. To do it, add --yes.`);
  if (found.isInstalled) console.log("The App is still installed there, so its next event will be stored.");
}
