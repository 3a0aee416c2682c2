import { inngestWake } from "#inngest/client.ts";
import { type Env, readEnv } from "#lib/config/env.ts";
import type { Wake } from "#lib/jobs/job.ts";
import { markAsProductions } from "#lib/production.ts";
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
  const wake = outsideWake(env);
  const database = await openDatabase(env);
  // On Vercel the deploy does this.
  if (!env.isPreview && !env.VERCEL) await markAsProductions(env, database.db);
  if (wake) return { docket: createDocket(env, database.db, wake), stop: database.close };
  // Loaded only here, as it would slow every cold start on Vercel.
  const { startEmbeddedJobs } = await import("#lib/jobs/embedded.ts");
  const jobs = await startEmbeddedJobs(env, database);
  return { docket: jobs.docket, stop: () => jobs.stop().then(database.close) };
}

/** Undefined when this process runs the jobs itself. */
function outsideWake(env: Env): Wake | undefined {
  if (env.isPreview) return async () => {};
  if (env.INNGEST_EVENT_KEY) return inngestWake(env);
  if (!env.VERCEL) return undefined;
  throw new Error(
    "Vercel keeps no process running, so the embedded job runner cannot work. Set INNGEST_EVENT_KEY.",
  );
}
