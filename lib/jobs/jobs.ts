/** The jobs, written once. pg-boss and Inngest differ only in how they call them. */
import { lte, sql } from "drizzle-orm";
import { deliveries } from "#db/schema.ts";
import { dueCases } from "#lib/cases/turns.ts";
import { log } from "#lib/config/log.ts";
import { applyRetention } from "#lib/data/retention.ts";
import { advance } from "#lib/engine/advance.ts";
import { destroyOrphanSandboxes } from "#lib/engine/reconcile.ts";
import { dueHistories } from "#lib/history/histories.ts";
import { handleDueDeliveries } from "#lib/intake/deliveries.ts";
import { recoverMissedDeliveries } from "#lib/intake/missed.ts";
import type { Docket } from "#lib/runtime.ts";
import { recordHeartbeat } from "#lib/setup/heartbeat.ts";
import { announceNeeds } from "./announce.ts";
import { tendHistory } from "./history.ts";
import type { Job } from "./job.ts";

/** `again` asks to be called again now, and `busy` in a moment. */
export function runJob(docket: Docket, job: Job): Promise<"again" | "busy" | "later"> {
  if (job.name === "history") return tendHistory(docket, job.repositoryId);
  return job.name === "advance" ? advance(docket, job.caseId) : handleDueDeliveries(docket);
}

/** Everything that is due and that nobody is working on: back-offs, lost wake-ups and dead leases. */
export async function dueJobs({ db }: Docket): Promise<Job[]> {
  const [delivery] = await db
    .select({ id: deliveries.id })
    .from(deliveries)
    .where(lte(deliveries.dueAt, sql`now()`))
    .limit(1);
  const due = await dueCases(db);
  return [
    ...(delivery ? [{ name: "deliveries" as const }] : []),
    ...due.map(({ caseId }) => ({ name: "advance" as const, caseId })),
    ...(await dueHistories(db)).map((history) => ({ name: "history" as const, ...history })),
  ];
}

export async function sweep(docket: Docket): Promise<void> {
  for (const job of await dueJobs(docket)) await docket.wake(job);
}

/** Each part runs even if another fails, as GitHub or a webhook may be down. */
export async function reconcile(docket: Docket): Promise<void> {
  for (const part of [
    recordHeartbeat,
    destroyOrphanSandboxes,
    recoverMissedDeliveries,
    announceNeeds,
    applyRetention,
  ])
    await part(docket).catch((err) => log.error({ err, part: part.name }, "A part of the reconcile failed"));
}
