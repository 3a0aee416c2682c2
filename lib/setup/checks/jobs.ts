import { and, lt } from "drizzle-orm";
import { fromNow } from "#db/connect.ts";
import { cases, deliveries } from "#db/schema.ts";
import { isUnleased } from "#lib/cases/lease.ts";
import type { Docket } from "#lib/runtime.ts";
import { type Check, check } from "#lib/setup/check.ts";
import { secondsSinceHeartbeat } from "#lib/setup/heartbeat.ts";

/** Inngest reconciles every ten minutes, and may skip a turn. */
const patienceMinutes = 25;

export function checkJobs({ db, env }: Docket): Promise<Check> {
  const [engine, advice] = env.INNGEST_EVENT_KEY
    ? ["Inngest", "Check in Inngest that the app at /api/inngest is synced, and that both keys are its own."]
    : ["The embedded runner", "Start Docket, or read its log if it is running."];
  return check("jobs", advice, async () => {
    if (env.INNGEST_EVENT_KEY && !env.INNGEST_SIGNING_KEY)
      return { status: "fail", hint: "Inngest's calls are all refused. Set INNGEST_SIGNING_KEY." };
    const seconds = await secondsSinceHeartbeat(db);
    if (seconds === undefined) return { status: "warn", hint: `${engine} has not run a job yet. ${advice}` };
    if (seconds > patienceMinutes * 60)
      return {
        status: "fail",
        hint: `${engine} last ran ${Math.round(seconds / 60)} minutes ago. ${advice}`,
      };

    const longAgo = fromNow(-patienceMinutes * 60_000);
    const late =
      (await db.$count(deliveries, lt(deliveries.dueAt, longAgo))) +
      (await db.$count(cases, and(lt(cases.dueAt, longAgo), isUnleased)));
    if (late === 0)
      return { status: "ok", hint: `${engine} last ran ${seconds} s ago, and nothing is overdue.` };
    const hint = `Jobs that have waited over ${patienceMinutes} minutes: ${late}. Read the log for errors, or raise DOCKET_CONCURRENCY.`;
    return { status: "warn", hint };
  });
}
