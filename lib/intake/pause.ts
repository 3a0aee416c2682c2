/** A paused repository still stores its deliveries, but no step of its cases runs and nothing is sent. */
import { and, eq, isNotNull, isNull, or, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { cases, repositories } from "#db/schema.ts";
import { hasUnsentIntent } from "#lib/cases/intents.ts";
import { isFollowed } from "#lib/cases/log.ts";
import { holdsSandboxes } from "#lib/cases/sandboxes.ts";

/** Pauses in the name of `by`, or resumes with null. Says whether that changed anything. */
export function setPaused(db: Db, repositoryId: number, by: string | null): Promise<boolean> {
  return db.transaction(async (tx) => {
    const changed = await tx
      .update(repositories)
      .set({ pausedBy: by })
      .where(and(eq(repositories.id, repositoryId), (by ? isNull : isNotNull)(repositories.pausedBy)))
      .returning({ id: repositories.id });
    if (!changed.length) return false;
    // A pause only has sandboxes to close, and a repository may have thousands of cases that wait.
    const hasWork = by ? holdsSandboxes : or(isFollowed, hasUnsentIntent);
    // Unless it is poked, a worker that has just seen the pause would put its case to sleep for good.
    const pokes = sql`${cases.pokes} + (${cases.leaseHolder} is not null)::int`;
    await tx
      .update(cases)
      .set({ dueAt: sql`now()`, pokes })
      .where(and(eq(cases.repositoryId, repositoryId), hasWork));
    return true;
  });
}
