/** The backlog: a dry run over the open issues leaves a proposal for each, and a maintainer decides on them. */
import { and, eq, inArray, isNotNull, isNull, or, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { histories, pastIssues, proposals } from "#db/history-schema.ts";
import { cases } from "#db/schema.ts";
import { issuesIn, markStale, setHistory } from "./histories.ts";

/** It goes from the newest issue down, and has reached `below`. */
export type BacklogRun = {
  by: string;
  withModel: boolean;
  total: number;
  done: number;
  below: number;
  isOver: boolean;
  /** Why the rest was triaged without the model. */
  modelStopped?: string;
};

export const proposalsIn = (repositoryId: number) => eq(proposals.repositoryId, repositoryId);

/**
 * The open issues that have no case, and no proposal that was decided or paid for. `offset 0` keeps each check a
 * look-up by key. As a join it compares every pair, when a bulk decision has just left the statistics behind.
 */
export const backlogOf = (repositoryId: number) =>
  and(
    issuesIn(repositoryId),
    eq(pastIssues.state, "open"),
    sql`not exists (select from ${cases} where ${cases.repositoryId} = ${repositoryId}
      and ${cases.subject} = ${pastIssues}.number and ${cases.track} = 'fix' offset 0)`,
    sql`not exists (select from ${proposals} where ${proposals.repositoryId} = ${repositoryId}
      and ${proposals.number} = ${pastIssues}.number and (${proposals.isByModel} or ${proposals.state} <> 'proposed') offset 0)`,
  );

export const dropProposals = (db: Db, repositoryId: number, numbers: number[]) =>
  db.delete(proposals).where(and(proposalsIn(repositoryId), inArray(proposals.number, numbers)));

export const isOfOpenIssue = and(
  eq(pastIssues.repositoryId, proposals.repositoryId),
  eq(pastIssues.number, proposals.number),
  eq(pastIssues.state, "open"),
);

/** Says whether it began one. It does not while one is under way, nor with the model before the cost can be known. */
export async function startBacklog(db: Db, repositoryId: number, run: { by: string; withModel: boolean }) {
  await markStale(db, repositoryId);
  const total = await db.$count(pastIssues, backlogOf(repositoryId));
  const backlog = { ...run, total, done: 0, below: 2 ** 31 - 1, isOver: false };
  const isIdle = or(isNull(histories.backlog), sql`${histories.backlog} ->> 'isOver' = 'true'`);
  const started = await db
    .update(histories)
    .set({ backlog, dueAt: sql`now()` })
    .where(
      and(
        eq(histories.repositoryId, repositoryId),
        isIdle,
        run.withModel ? isNotNull(histories.importedUntil) : undefined,
      ),
    )
    .returning({ id: histories.repositoryId });
  return started.length > 0;
}

export const isBacklogRunning = sql`${histories.backlog} ->> 'isOver' = 'false'`;

export async function stopBacklog(db: Db, repositoryId: number): Promise<boolean> {
  const stopped = await db
    .update(histories)
    .set({ backlog: sql`(${histories.backlog}::jsonb || '{"isOver":true}')::json` })
    .where(and(eq(histories.repositoryId, repositoryId), isBacklogRunning))
    .returning({ id: histories.repositoryId });
  return stopped.length > 0;
}

/** Without `numbers` it covers every proposed change. Returns how many it decided. */
export async function decideProposals(
  db: Db,
  repositoryId: number,
  state: "accepted" | "dismissed",
  numbers?: number[],
): Promise<number> {
  const which = numbers ? inArray(proposals.number, numbers) : eq(proposals.shelf, "changes");
  const isOpen = or(
    eq(proposals.state, "proposed"),
    state === "dismissed" ? eq(proposals.isWork, true) : undefined,
  );
  const decided = await db
    .update(proposals)
    .set(state === "dismissed" ? { state, isWork: false } : { state })
    .where(and(proposalsIn(repositoryId), isOpen, which))
    .returning({ number: proposals.number });
  if (state === "accepted") await setHistory(db, repositoryId, { dueAt: sql`now()` });
  return decided.length;
}
