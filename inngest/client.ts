import { Inngest } from "inngest";
import type { Env } from "#lib/config/env.ts";
import { log } from "#lib/config/log.ts";
import type { Job, Wake } from "#lib/jobs/job.ts";

/** Why Inngest may not be used, if that is so. */
export function inngestProblem({ isPreview, variables }: Env): string | undefined {
  if (isPreview) return "A preview of Docket runs no jobs.";
  // As an address, it would have the SDK send the keys there even outside dev mode.
  if (!["0", "false"].includes(variables.INNGEST_DEV ?? "0"))
    return "Inngest's dev mode checks no signatures. Unset INNGEST_DEV, and give your own server as INNGEST_BASE_URL.";
}

export function createInngest(env: Env): Inngest {
  const problem = inngestProblem(env);
  if (problem) throw new Error(problem);
  return new Inngest({
    id: "docket",
    isDev: false,
    logger: log,
    eventKey: env.INNGEST_EVENT_KEY,
    signingKey: env.INNGEST_SIGNING_KEY,
    baseUrl: env.INNGEST_BASE_URL,
  });
}

/** Jobs with the same `key` take turns. An event has no id, as Inngest would drop its repeats for a day. */
export const eventFor = (job: Job) => ({
  name: `docket/${job.name}`,
  data: { ...job, key: Object.values(job).sort().join(" ") },
});

export function inngestWake(env: Env): Wake {
  const inngest = createInngest(env);
  return async (job) => {
    await inngest.send(eventFor(job)).catch((err) => log.warn({ err }, "A wake-up was lost"));
  };
}
