import { Inngest } from "inngest";
import type { Env } from "#lib/config/env.ts";
import { log } from "#lib/config/log.ts";
import type { Job, Wake } from "#lib/jobs/job.ts";

export function createInngest(env: Env): Inngest {
  return new Inngest({
    id: "docket",
    // Dev mode skips signature checks, so no variable may turn it on.
    isDev: false,
    eventKey: env.INNGEST_EVENT_KEY,
    signingKey: env.INNGEST_SIGNING_KEY,
    baseUrl: env.INNGEST_BASE_URL,
  });
}

export const eventFor = (job: Job) => ({ name: `docket/${job.name}`, data: job });

export function inngestWake(env: Env): Wake {
  const inngest = createInngest(env);
  return async (job) => {
    await inngest.send(eventFor(job)).catch((err) => log.warn({ err }, "A wake-up was lost"));
  };
}
