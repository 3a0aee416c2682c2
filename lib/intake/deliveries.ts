/** Works through stored deliveries. A row is its own queue entry: claiming it moves its due time on. */
import { asc, eq, lte, sql } from "drizzle-orm";
import { z } from "zod";
import { fromNow } from "#db/connect.ts";
import { deliveries, repositories } from "#db/schema.ts";
import { log, messageOf } from "#lib/config/log.ts";
import { isRefusal, rateLimitMs } from "#lib/github/client.ts";
import type { Docket } from "#lib/runtime.ts";
import { onComment } from "./comments.ts";
import { onIssue } from "./issues.ts";
import { envelope } from "./payloads.ts";
import { onCommitNews, onPull, onReview } from "./pulls.ts";
import { isServed, onInstallation, onPush, onRepository } from "./repositories.ts";
import { type Visit, visitOf } from "./visit.ts";

type Delivery = typeof deliveries.$inferSelect;

const claimMs = 30_000;
const sliceMs = 45_000;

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
]);

export async function handleDueDeliveries(docket: Docket): Promise<"again" | "later"> {
  const { db } = docket;
  for (const end = Date.now() + sliceMs; Date.now() < end; ) {
    const oldest = db
      .select({ id: deliveries.id })
      .from(deliveries)
      .where(lte(deliveries.dueAt, sql`now()`))
      .orderBy(asc(deliveries.dueAt), asc(deliveries.id))
      .limit(1)
      .for("update", { skipLocked: true });
    const [delivery] = await db
      .update(deliveries)
      .set({ dueAt: fromNow(claimMs), attempts: sql`${deliveries.attempts} + 1` })
      .where(sql`${deliveries.id} = (${oldest})`)
      .returning();
    if (!delivery) return "later";
    const { outcome, retryInMs } = await tryToHandle(docket, delivery);
    const dueAt = retryInMs === undefined ? null : fromNow(retryInMs);
    await db.update(deliveries).set({ outcome, dueAt }).where(eq(deliveries.id, delivery.id));
  }
  return "again";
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
    return onInstallation(docket, payload);
  const handler = handlers.get(event);
  if (!handler) return "Ignored: Docket does not act on this.";

  const parsed = envelope.parse(payload);
  const { id, owner, private: isPrivate } = parsed.repository;
  // The board must not wait for GitHub to confirm this.
  if (isPrivate && event === "repository")
    await docket.db.update(repositories).set({ isPrivate }).where(eq(repositories.id, id));
  if (!(await isServed(docket, owner.login))) return `Ignored: ${owner.login} is not in DOCKET_OWNERS.`;
  return handler(visitOf(docket, guid, parsed), payload);
}
