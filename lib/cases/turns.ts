/** Repositories take turns at the workers, however many cases each has waiting. */
import { and, asc, eq, lte, ne, not, sql } from "drizzle-orm";
import { type Db, fromNow } from "#db/connect.ts";
import { cases } from "#db/schema.ts";
import { isUnleased } from "./lease.ts";

/** The cases that are due and that nobody is working on: each repository's first, then each one's second. */
export function dueCases(db: Db) {
  return db
    .select({ caseId: cases.id })
    .from(cases)
    .where(and(lte(cases.dueAt, sql`now()`), isUnleased))
    .orderBy(
      sql`row_number() over (partition by ${cases.repositoryId} order by ${cases.dueAt})`,
      asc(cases.dueAt),
    )
    .limit(100);
}

/** Whether a case has been left waiting in a repository that has fewer workers than this case's would have left. */
export async function owesTurn(db: Db, caseId: number, also?: "or to a triage"): Promise<boolean> {
  const isWaiting = and(lte(cases.dueAt, fromNow(-1000)), isUnleased);
  const own = db.select({ id: cases.repositoryId }).from(cases).where(eq(cases.id, caseId));
  // A case is due for as long as it is leased.
  const tallies = await db
    .select({
      isOwn: sql<boolean>`${cases.repositoryId} = (${own})`,
      workers: sql`count(*) filter (where ${not(isUnleased)})`.mapWith(Number),
      waits: sql<boolean>`bool_or(${isWaiting})`,
      hasTriage: sql<boolean>`bool_or(${and(isWaiting, eq(cases.status, "triaging"))})`,
    })
    .from(cases)
    .where(and(lte(cases.dueAt, sql`now()`), ne(cases.id, caseId)))
    .groupBy(cases.repositoryId);
  const ours = tallies.find(({ isOwn }) => isOwn)?.workers ?? 0;
  return tallies.some(({ workers, waits, hasTriage }) => (waits && workers < ours) || (also && hasTriage));
}
