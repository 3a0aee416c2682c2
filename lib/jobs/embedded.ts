/** Runs the jobs in this process, through pg-boss on Docket's own database. */
import { setTimeout as sleep } from "node:timers/promises";
import { fromPglite, PgBoss } from "pg-boss";
import type { Database } from "#db/connect.ts";
import { vacuumGrownTables } from "#db/vacuum.ts";
import type { Env } from "#lib/config/env.ts";
import { log } from "#lib/config/log.ts";
import { pollDeliveries } from "#lib/intake/missed.ts";
import { createDocket, type Docket } from "#lib/runtime.ts";
import type { Job } from "./job.ts";
import { reconcile, runJob, sweep } from "./jobs.ts";

const sweepMs = 2_000;
const pollMs = 5_000;
const reconcileMs = 60_000;

export async function startEmbeddedJobs(
  env: Env,
  database: Database,
): Promise<{ docket: Docket; stop(): Promise<void> }> {
  const connection = database.pglite
    ? { db: fromPglite(database.pglite), backend: "pglite" as const }
    : { connectionString: env.DATABASE_URL, max: 4 };
  const boss = new PgBoss({ ...connection, useListenNotify: true, schedule: false });
  boss.on("error", (err) => log.warn({ err }, "The job queue failed"));
  await boss.start();

  // A wake-up that is asked for while the same one is being sent goes out once, after it.
  const sending = new Map<string, boolean>();
  async function send(job: Job, singletonKey: string): Promise<void> {
    while (sending.get(singletonKey)) {
      sending.set(singletonKey, false);
      await boss
        .send(job.name, job, { singletonKey })
        .catch((err) => log.warn({ err }, "A wake-up was lost"));
    }
    sending.delete(singletonKey);
  }
  const docket = createDocket(env, database.db, async (job) => {
    const key = JSON.stringify(job);
    const isUnderWay = sending.has(key);
    sending.set(key, true);
    if (!isUnderWay) void send(job, key);
  });

  async function startWorker(name: Job["name"]): Promise<void> {
    const workerId = boss.work<Job>(name, async (jobs) => {
      for (const { data: job } of jobs) {
        // A busy lease needs no retry: its holder reads the inbox again as it lets go.
        const result = await runJob(docket, job).catch((err) => log.error({ err, ...job }, "A job failed"));
        if (result === "again") await docket.wake(job);
      }
      // Left alone it would sleep until the next new job, however many are waiting.
      boss.notifyWorker(await workerId);
    });
    await workerId;
  }
  for (const [name, workers] of [
    ["deliveries", 1],
    ["history", 1],
    ["advance", env.DOCKET_CONCURRENCY],
  ] as const) {
    // `short` keeps one waiting job for each key. Retries are the sweep's, from the rows themselves.
    await boss.createQueue(name, { policy: "short", notify: true, retryLimit: 0, deleteAfterSeconds: 600 });
    for (let count = 0; count < workers; count++) await startWorker(name);
  }

  const stopped = new AbortController();
  async function every(ms: number, job: (docket: Docket) => Promise<void>): Promise<void> {
    while (!stopped.signal.aborted) {
      await job(docket).catch((err) => log.error({ err }, `The ${job.name} failed`));
      await sleep(ms, undefined, { signal: stopped.signal }).catch(() => {});
    }
  }
  const timers = Promise.all([
    every(sweepMs, sweep),
    every(pollMs, pollDeliveries),
    every(reconcileMs, reconcile),
    every(reconcileMs, function vacuum() {
      return vacuumGrownTables(database);
    }),
  ]);

  return {
    docket,
    async stop() {
      stopped.abort();
      await timers;
      await boss.stop({ timeout: 3000 });
    },
  };
}
