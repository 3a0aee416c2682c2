/** The parts that one running Docket is made of. Entry points build it and pass it down. */
import { join } from "node:path";
import { type Database, type Db, openEmbedded, openServer } from "#db/connect.ts";
import { bundledPath } from "#lib/config/bundled.ts";
import type { Env } from "#lib/config/env.ts";
import { messageOf } from "#lib/config/log.ts";
import { type GitHubApp, githubApp, type Installed } from "#lib/github/app.ts";
import { type Forge, githubForge } from "#lib/github/forge.ts";
import type { Wake } from "#lib/jobs/job.ts";
import { localSandboxes } from "#lib/sandbox/local.ts";
import type { Sandboxes } from "#lib/sandbox/sandbox.ts";

export type Docket = {
  env: Env;
  db: Db;
  github: GitHubApp;
  forge(repository: Installed): Forge;
  sandboxes: Sandboxes;
  wake: Wake;
};

export function openDatabase(env: Env): Promise<Database> {
  const migrations = bundledPath("db", "migrations");
  if (env.DATABASE_URL) {
    return openServer(env.DATABASE_URL, migrations).catch((error) => {
      throw new Error(`The database at DATABASE_URL cannot be used: ${messageOf(error)}`);
    });
  }
  if (env.VERCEL)
    throw new Error("Vercel keeps no disk, so the embedded database cannot run. Set DATABASE_URL.");
  return openEmbedded(env.DOCKET_DATA_DIR, migrations);
}

export function createDocket(env: Env, db: Db, wake: Wake): Docket {
  const github = githubApp(env);
  return {
    env,
    db,
    github,
    forge: (repository) => githubForge(repository, github.connect(repository)),
    sandboxes: localSandboxes(join(env.DOCKET_DATA_DIR, "workspaces")),
    wake,
  };
}
