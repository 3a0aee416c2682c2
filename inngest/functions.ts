import type { Inngest } from "inngest";
import type { Env } from "#lib/config/env.ts";
import { messageOf } from "#lib/config/log.ts";
import { pollDeliveries } from "#lib/intake/missed.ts";
import { type Job, jobSchema } from "#lib/jobs/job.ts";
import { reconcile, runJob, sweep } from "#lib/jobs/jobs.ts";
import type { Docket } from "#lib/runtime.ts";
import { eventFor } from "./client.ts";

/** Far below Inngest's 1,000 steps for a run, since each request replays all the steps before it. */
const maxTurns = 25;

export function createFunctions(inngest: Inngest, env: Env, open: () => Promise<Docket>) {
  // Inngest stores what is thrown, and a database's error quotes the query with its parameters.
  const withDocket = <Result>(job: (docket: Docket) => Promise<Result>) =>
    open()
      .then(job)
      .catch((error) => Promise.reject(new Error(messageOf(error))));
  const queue = (name: Job["name"]) =>
    inngest.createFunction(
      {
        id: name,
        triggers: [{ event: `docket/${name}` }],
        // The second limit keeps cases from taking every slot of the plan, which would delay a `stop`.
        concurrency: [{ key: "event.data.key", limit: 1 }, { limit: env.DOCKET_CONCURRENCY }],
        // One step to a request, as each may take most of the request's time.
        checkpointing: false,
      },
      async ({ event, step }) => {
        const job = jobSchema.parse(event.data);
        for (let turn = 0; turn < maxTurns; turn++) {
          const result = await step.run(`${name}-${turn}`, () => withDocket((docket) => runJob(docket, job)));
          if (result === "later") return;
          if (result === "busy") await step.sleep(`busy-${turn}`, "5s");
        }
        await step.sendEvent("go-on", eventFor(job));
      },
    );
  const cron = (id: string, cron: string, job: (docket: Docket) => Promise<void>) =>
    inngest.createFunction({ id, triggers: [{ cron }], retries: 0 }, () => withDocket(job));

  return [
    ...jobSchema.options.map(({ shape }) => queue(shape.name.value)),
    // Inngest counts each tick, and one a minute would alone use up most of its free plan.
    cron("sweep", "*/2 * * * *", (docket) => sweep(docket).then(() => pollDeliveries(docket))),
    cron("reconcile", "*/10 * * * *", reconcile),
  ];
}
