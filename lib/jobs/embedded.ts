/** Runs the jobs in this process, through pg-boss on Docket's own database. */
import { setTimeout as sleep } from "node:timers/promises";
import { fromPglite, PgBoss } from "pg-boss";
import type { Database } from "#db/connect.ts";
import { vacuumGrownTables } from "#db/vacuum.ts";
import type { Env } from "#lib/config/env.ts";
import { log } from "#lib/config/log.ts";
import { pollDeliveries } from "#lib/intake/missed.ts";
import { createDocket, type Docket } from "#lib/runtime.ts";
import { keepHeapSmall } from "./heap.ts";
import type { Job } from "./job.ts";
import { reconcile, runJob, sweep } from "./jobs.ts";

const sweepMs = 2_000;
const graceMs = 3_000;
const pollMs = 5_000;
const reconcileMs = 60_000;

export async function startEmbeddedJobs(
  env: Env,
  database: Database,
): Promise<{ docket: Docket; stop(): Promise<void> }> {
  keepHeapSmall();
  const connection = database.pglite
    ? { db: fromPglite(database.pglite), backend: "pglite" as const }
    : { connectionString: env.DATABASE_URL, max: 4 };
  const boss = new PgBoss({ ...connection, useListenNotify: true, schedule: false });
  boss.on("error", (err) => log.warn({ err }, "The job queue failed"));
  await boss.start();

  const stopped = new AbortController();
  async function run(job: Job): Promise<void> {
    // A busy case needs no retry: its holder reads the inbox again as it lets go, or the sweep finds it.
    const result = await runJob(docket, job).catch((err) => log.error({ err, ...job }, "A job failed"));
    if (result === "again") await docket.wake(job);
  }

  // A wake-up that is asked for while the same one is under way follows it, once.
  const asked = new Map<string, boolean>();
  const underWay = new Set<Promise<void>>();
  async function dispatch(job: Job, singletonKey: string): Promise<void> {
    while (asked.get(singletonKey) && !stopped.signal.aborted) {
      asked.set(singletonKey, false);
      // Delivery rows are their own queue, and a job for each would cost many times what storing it did.
      if (job.name === "deliveries") await run(job);
      else
        await boss
          .send(job.name, job, { singletonKey })
          .catch((err) => log.warn({ err }, "A wake-up was lost"));
    }
    asked.delete(singletonKey);
  }
  const docket = createDocket(env, database.db, async (job) => {
    const key = JSON.stringify(job);
    const isUnderWay = asked.has(key);
    asked.set(key, true);
    if (isUnderWay) return;
    const dispatched = dispatch(job, key).finally(() => underWay.delete(dispatched));
    underWay.add(dispatched);
  });

  async function startWorker(name: Job["name"]): Promise<void> {
    const workerId = boss.work<Job>(name, async (jobs) => {
      for (const { data: job } of jobs) await run(job);
      // Left alone it would sleep until the next new job, however many are waiting.
      boss.notifyWorker(await workerId);
    });
    await workerId;
  }
  for (const [name, workers] of [
    ["history", 1],
    ["advance", env.DOCKET_CONCURRENCY],
  ] as const) {
    // `short` keeps one waiting job for each key. Retries are the sweep's, from the rows themselves.
    await boss.createQueue(name, { policy: "short", notify: true, retryLimit: 0, deleteAfterSeconds: 600 });
    for (let count = 0; count < workers; count++) await startWorker(name);
  }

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
      const patience = sleep(graceMs, null, { ref: false });
      await Promise.all([Promise.race([Promise.all(underWay), patience]), boss.stop({ timeout: graceMs })]);
    },
  };
}
