import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { lockFolder } from "#db/folder-lock.ts";
import { startDemo } from "#demo/demo.ts";
import { readEnv } from "#lib/config/env.ts";
import { log } from "#lib/config/log.ts";
import { takePort } from "./server.ts";

export async function demo({ port }: { port: number }): Promise<void> {
  const { DOCKET_DATA_DIR, DOCKET_MODEL } = readEnv();
  // A line for each step would scroll the address away. The web app's copy of the log reads the variable.
  log.level = process.env.DOCKET_LOG_LEVEL ||= "warn";
  const server = await takePort(port, "127.0.0.1");
  // A folder of its own, as each start clears it.
  const directory = join(DOCKET_DATA_DIR, "demo");
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  const unlock = lockFolder(directory);

  const { env, githubUrl, play } = await startDemo({
    directory,
    docketUrl: server.url,
    hasModel: !!DOCKET_MODEL,
  });
  Object.assign(process.env, env);
  // The database takes the lock from here on.
  unlock();
  await server.serve();
  await play();
  console.log(`The demo is running at ${server.url}

  Console          ${server.url}/console  (sign in as maintainer; one report awaits your approval)
  Stand-in GitHub  ${githubUrl}  (open, label and comment on issues)

${env.DOCKET_BANNER}`);
}
