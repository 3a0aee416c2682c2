/** Works through stored deliveries. A row is its own queue entry: claiming it moves its due time on. */
import { setTimeout as sleep } from "node:timers/promises";
import { and, asc, eq, lte, notInArray, sql } from "drizzle-orm";
import { z } from "zod";
import { type Db, fromNow } from "#db/connect.ts";
import { deliveries, repositories } from "#db/schema.ts";
import { log, messageOf } from "#lib/config/log.ts";
import { isRefusal, rateLimitMs } from "#lib/github/client.ts";
import type { Docket } from "#lib/runtime.ts";
import { onComment } from "./comments.ts";
import { onIssue } from "./issues.ts";
import { envelope } from "./payloads.ts";
import { onCommitNews, onPull, onReview } from "./pulls.ts";
import { isServed, onAccess, onInstallation, onLabel, onPush, onRepository } from "./repositories.ts";
import { lull } from "./store.ts";
import { type Visit, visitOf } from "./visit.ts";

type Delivery = typeof deliveries.$inferSelect;

const claimMs = 30_000;
const sliceMs = 45_000;
const mostLanes = 8;

const handlers = new Map<string, (visit: Visit, payload: unknown) => Promise<string>>([
  ["issues", onIssue],
  ["issue_comment", onComment],
  ["pull_request", onPull],
  ["pull_request_review", onReview],
  ["pull_request_review_comment", onReview],
  ["check_run", onCommitNews],
  ["status", onCommitNews],
  ["workflow_run", onCommitNews],
  ["deployment_status", onCommitNews],
  ["push", onPush],
  ["repository", onRepository],
  ["label", onLabel],
  ["access", onAccess],
]);

/** It takes one delivery of each repository at a time, so that a slow repository holds up no other. */
export async function handleDueDeliveries(docket: Docket): Promise<"again" | "later"> {
  const lanes = new Map<number, Promise<void>>();
  try {
    for (const end = Date.now() + sliceMs; Date.now() < end; ) {
      await lull();
      const busy = [...lanes.keys()];
      const delivery = busy.length < mostLanes ? await claim(docket.db, busy) : undefined;
      if (delivery) {
        const lane = delivery.repositoryId ?? 0;
        lanes.set(
          lane,
          settle(docket, delivery).finally(() => lanes.delete(lane)),
        );
      } else if (busy.length === 0) return "later";
      else if (lanes.size === busy.length)
        await Promise.race([...lanes.values(), sleep(200, null, { ref: false })]);
    }
    return "again";
  } finally {
    await Promise.all(lanes.values());
  }
}

async function claim(db: Db, busy: number[]): Promise<Delivery | undefined> {
  const oldest = db
    .select({ id: deliveries.id })
    .from(deliveries)
    .where(
      and(lte(deliveries.dueAt, sql`now()`), notInArray(sql`coalesce(${deliveries.repositoryId}, 0)`, busy)),
    )
    .orderBy(asc(deliveries.dueAt), asc(deliveries.id))
    .limit(1)
    .for("update", { skipLocked: true });
  const [delivery] = await db
    .update(deliveries)
    .set({ dueAt: fromNow(claimMs), attempts: sql`${deliveries.attempts} + 1` })
    .where(sql`${deliveries.id} = (${oldest})`)
    .returning();
  return delivery;
}

async function settle(docket: Docket, delivery: Delivery): Promise<void> {
  const { outcome, retryInMs } = await tryToHandle(docket, delivery);
  if (!/^(Ignored|Failed)/.test(outcome))
    log.info({ delivery: delivery.guid, event: delivery.event }, outcome);
  await docket.db
    .update(deliveries)
    .set({ outcome, dueAt: retryInMs === undefined ? null : fromNow(retryInMs) })
    .where(eq(deliveries.id, delivery.id))
    // Its claim then runs out, and handling it again changes nothing.
    .catch((err) => log.warn({ err, delivery: delivery.guid }, "A delivery's outcome could not be stored"));
}

async function tryToHandle(
  docket: Docket,
  delivery: Delivery,
): Promise<{ outcome: string; retryInMs?: number }> {
  try {
    return { outcome: await handle(docket, delivery) };
  } catch (error) {
    if (error instanceof z.ZodError) return { outcome: `Malformed: ${z.prettifyError(error)}` };
    log.warn({ err: error, delivery: delivery.guid }, "A delivery could not be handled");
    const outcome = `Failed: ${messageOf(error)}`;
    // A new installation can be refused for a moment. Anything else is tried until it works.
    if (isRefusal(error) && delivery.attempts >= 3) return { outcome };
    return { outcome, retryInMs: rateLimitMs(error) ?? Math.min(1000 * 2 ** delivery.attempts, 15 * 60_000) };
  }
}

async function handle(docket: Docket, { guid, event, body }: Delivery): Promise<string> {
  const payload: unknown = JSON.parse(body.toString());
  if (event === "installation" || event === "installation_repositories")
    return onInstallation(docket, guid, payload);
  const handler = handlers.get(event);
  if (!handler) return "Ignored: Docket does not act on this.";

  const parsed = envelope.parse(payload);
  const { id, owner, private: isPrivate } = parsed.repository;
  // The board must not wait for GitHub to confirm this.
  if (isPrivate && event === "repository")
    await docket.db.update(repositories).set({ isPrivate }).where(eq(repositories.id, id));
  if (!(await isServed(docket, owner))) return `Ignored: ${owner.login} is not in DOCKET_OWNERS.`;
  return handler(visitOf(docket, guid, parsed), payload);
}
