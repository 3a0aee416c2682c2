import { inngestWake } from "#inngest/client.ts";
import { readEnv } from "#lib/config/env.ts";
import { startEmbeddedJobs } from "#lib/jobs/embedded.ts";
import { createDocket, type Docket, openDatabase } from "#lib/runtime.ts";

type Running = { docket: Docket; stop(): Promise<void> };

declare global {
  // Next.js gives routes and instrumentation their own copies of a module, and PGlite opens only once.
  var runningDocket: Promise<Running> | undefined;
}

/** This process's Docket, started at first use. */
export async function getDocket(): Promise<Docket> {
  globalThis.runningDocket ??= start().catch((error) => {
    globalThis.runningDocket = undefined;
    throw error;
  });
  return (await globalThis.runningDocket).docket;
}

async function start(): Promise<Running> {
  const env = readEnv();
  if (env.VERCEL && !env.INNGEST_EVENT_KEY) {
    throw new Error(
      "Vercel keeps no process running, so the embedded job runner cannot work. Set INNGEST_EVENT_KEY.",
    );
  }
  const database = await openDatabase(env);
  if (env.INNGEST_EVENT_KEY)
    return { docket: createDocket(env, database.db, inngestWake(env)), stop: database.close };
  const jobs = await startEmbeddedJobs(env, database);
  return { docket: jobs.docket, stop: () => jobs.stop().then(database.close) };
}
