import type { Inngest } from "inngest";
import { z } from "zod";
import { reconcile, runJob, sweep } from "#lib/jobs/jobs.ts";
import type { Docket } from "#lib/runtime.ts";
import { eventFor } from "./client.ts";

/** Well under Inngest's 1,000 steps for a run. */
const maxSteps = 200;

const jobSchema = z.union([
  z.object({ name: z.literal("deliveries") }),
  z.object({ name: z.literal("advance"), caseId: z.number() }),
]);

export function createFunctions(inngest: Inngest, open: () => Promise<Docket>) {
  const queue = (name: "deliveries" | "advance", key: string) =>
    inngest.createFunction(
      // One step to a request, as each may take most of the request's time.
      {
        id: name,
        triggers: [{ event: `docket/${name}` }],
        concurrency: { key, limit: 1 },
        checkpointing: false,
      },
      async ({ event, step }) => {
        const job = jobSchema.parse(event.data);
        for (let count = 0; count < maxSteps; count++) {
          const result = await step.run(`${name}-${count}`, async () => runJob(await open(), job));
          if (result === "later") return;
          if (result === "busy") await step.sleep(`busy-${count}`, "5s");
        }
        await step.sendEvent("go-on", eventFor(job));
      },
    );
  const cron = (id: string, cron: string, job: (docket: Docket) => Promise<void>) =>
    inngest.createFunction({ id, triggers: [{ cron }], retries: 0 }, async () => job(await open()));

  return [
    queue("deliveries", "event.name"),
    queue("advance", "event.data.caseId"),
    cron("sweep", "* * * * *", sweep),
    cron("reconcile", "*/5 * * * *", reconcile),
  ];
}
