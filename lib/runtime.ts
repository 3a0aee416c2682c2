/** The parts that one running Docket is made of. Entry points build it and pass it down. */
import type { Database, Db } from "#db/connect.ts";
import { openEmbedded } from "#db/embedded.ts";
import { openServer } from "#db/server.ts";
import { bundledPath } from "#lib/config/bundled.ts";
import type { Env } from "#lib/config/env.ts";
import { messageOf } from "#lib/config/log.ts";
import { confinePreview, readOnlyReason } from "#lib/config/preview.ts";
import { type GitHubApp, githubApp, type Installed } from "#lib/github/app.ts";
import { type Forge, githubForge } from "#lib/github/forge.ts";
import type { Wake } from "#lib/jobs/job.ts";
import type { Sandboxes } from "#lib/sandbox/sandbox.ts";
import { refuseProductions } from "./production.ts";
import { sandboxesFor } from "./sandboxes.ts";

export type Docket = {
  env: Env;
  db: Db;
  github: GitHubApp;
  forge(repository: Installed): Forge;
  sandboxes: Sandboxes;
  wake: Wake;
};

/** `migrations` is another folder of them, or false to leave the schema as it is. */
export async function openDatabase(
  env: Env,
  options: { migrations?: string | false } = {},
): Promise<Database> {
  // On Vercel the deploy migrates, and functions start often.
  const migratesAtStart = !env.DATABASE_URL || !(env.VERCEL || readOnlyReason(env));
  const { migrations = migratesAtStart && bundledPath("db", "migrations") } = options;
  if (migrations && env.isPreview) {
    const { db, close } = await connect(env);
    await refuseProductions(env, db).finally(close);
  }
  return connect(env, migrations || undefined);
}

function connect(env: Env, migrations?: string): Promise<Database> {
  if (env.DATABASE_URL) {
    const server = { url: env.DATABASE_URL, neonProxy: env.DOCKET_NEON_PROXY };
    return openServer(server, migrations).catch((error) => {
      throw new Error(`The database at DATABASE_URL cannot be used: ${messageOf(error)}`);
    });
  }
  if (env.VERCEL)
    throw new Error("Vercel keeps no disk, so the embedded database cannot run. Set DATABASE_URL.");
  return openEmbedded(env.DOCKET_DATA_DIR, migrations);
}

export function createDocket(env: Env, db: Db, wake: Wake): Docket {
  confinePreview(env);
  const github = githubApp(env);
  return {
    env,
    db,
    github,
    forge: (repository) => githubForge(repository, github.connect(repository)),
    sandboxes: sandboxesFor(env, db),
    wake,
  };
}
