/** A repository's row in `histories` is its queue entry: news makes it due, and a worker claims it. */
import { and, eq, getTableColumns, isNull, lt, lte, or, sql } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import { type Db, fromNow } from "#db/connect.ts";
import { type History, histories, pastIssues } from "#db/history-schema.ts";
import { repositories } from "#db/schema.ts";

/** Longer than a slice of work with a model call at its end. */
const claimMs = 4 * 60_000;

const { lesson: _lesson, ...historyColumns } = getTableColumns(histories);
const { terms: _terms, ...pastIssueColumns } = getTableColumns(pastIssues);

export { pastIssueColumns };

export const issuesIn = (repositoryId: number) => eq(pastIssues.repositoryId, repositoryId);

const isDue = and(
  or(and(lte(histories.dueAt, sql`now()`), isNull(histories.busyUntil)), lt(histories.busyUntil, sql`now()`)),
  sql`exists (select from ${repositories} where ${repositories.id} = ${histories.repositoryId}
    and not ${repositories.removed} and ${repositories.pausedBy} is null)`,
);

export async function readHistory(db: Db, repositoryId: number): Promise<History | undefined> {
  const [row] = await db
    .select(historyColumns)
    .from(histories)
    .where(eq(histories.repositoryId, repositoryId));
  return row;
}

export async function setHistory(db: Db, repositoryId: number, set: PgUpdateSetSource<typeof histories>) {
  await db.update(histories).set(set).where(eq(histories.repositoryId, repositoryId));
}

/** Says that GitHub has news. A burst of it is read in one go, and a back-off is not cut short. */
export async function markStale(db: Db, repositoryId: number): Promise<void> {
  const soon = sql`case when ${histories.lastError} is null then least(${histories.dueAt}, ${fromNow(10_000)})
    else ${histories.dueAt} end`;
  await db
    .insert(histories)
    .values({ repositoryId })
    .onConflictDoUpdate({ target: histories.repositoryId, set: { isStale: true, dueAt: soon } });
}

export const dueHistories = (db: Db) =>
  db
    .select({ repositoryId: histories.repositoryId })
    .from(histories)
    .where(isDue)
    .orderBy(histories.dueAt)
    .limit(20);

export async function claimHistory(db: Db, repositoryId: number): Promise<boolean> {
  const claimed = await db
    .update(histories)
    .set({ busyUntil: fromNow(claimMs), dueAt: null, lastError: null })
    .where(and(eq(histories.repositoryId, repositoryId), isDue))
    .returning({ id: histories.repositoryId });
  return claimed.length > 0;
}

/** News that came meanwhile keeps its earlier time, unless this is a back-off. */
export function releaseHistory(db: Db, repositoryId: number, dueInMs: number, lastError?: string) {
  return setHistory(db, repositoryId, {
    busyUntil: null,
    dueAt: lastError ? fromNow(dueInMs) : sql`least(${histories.dueAt}, ${fromNow(dueInMs)})`,
    failures: lastError ? sql`${histories.failures} + 1` : 0,
    lastError,
  });
}
