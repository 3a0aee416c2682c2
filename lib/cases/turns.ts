/** Repositories take turns at the workers, however many cases each has waiting. */
import { and, asc, eq, inArray, lte, ne, not, or, sql } from "drizzle-orm";
import { type Db, fromNow } from "#db/connect.ts";
import { cases, repositories } from "#db/schema.ts";
import { isUnleased } from "./lease.ts";

const isDue = lte(cases.dueAt, sql`now()`);
const itsRepository = eq(repositories.id, cases.repositoryId);
const lastTurn = sql`coalesce(extract(epoch from ${repositories.turnAt}), 0)`.mapWith(Number);

/** The cases that are due and that nobody is working on: each repository's first, then each one's second. */
export function dueCases(db: Db) {
  return db
    .select({ caseId: cases.id })
    .from(cases)
    .innerJoin(repositories, itsRepository)
    .where(and(isDue, isUnleased))
    .orderBy(
      sql`row_number() over (partition by ${cases.repositoryId} order by ${cases.dueAt})`,
      lastTurn,
      asc(cases.dueAt),
    )
    .limit(100);
}

type Tally = { workers: number; lastTurn: number };
const byTurn = (one: Tally, other: Tally) => one.workers - other.workers || one.lastTurn - other.lastTurn;

/**
 * A case that has been left waiting and should go before this one. Its repository has fewer workers than this
 * case's would have left, or as many and an earlier last turn.
 */
export async function owedTurn(db: Db, caseId: number, also?: "or to a triage"): Promise<number | undefined> {
  const isOther = ne(cases.id, caseId);
  const isWaiting = and(isOther, lte(cases.dueAt, fromNow(-1000)), isUnleased);
  const oldest = (condition: typeof isWaiting) =>
    sql`(array_agg(${cases.id} order by ${cases.dueAt}) filter (where ${condition}))[1]`.mapWith(Number);
  // A case is due for as long as it is leased.
  const tallies = await db
    .select({
      isOwn: sql<boolean>`bool_or(${not(isOther)})`,
      workers: sql`count(*) filter (where ${and(isOther, not(isUnleased))})`.mapWith(Number),
      lastTurn,
      waiting: oldest(isWaiting),
      triage: oldest(and(isWaiting, eq(cases.status, "triaging"))),
    })
    .from(cases)
    .innerJoin(repositories, itsRepository)
    .where(or(isDue, not(isOther)))
    .groupBy(repositories.id);
  const inTurn = tallies.toSorted(byTurn);
  const own = inTurn.find(({ isOwn }) => isOwn);
  const first = inTurn.find(({ waiting }) => waiting);
  if (own && first && byTurn(first, own) < 0) return first.waiting;
  return also && inTurn.find(({ triage }) => triage)?.triage;
}

export async function takeTurn(db: Db, caseId: number): Promise<void> {
  const own = db.select({ id: cases.repositoryId }).from(cases).where(eq(cases.id, caseId));
  await db.update(repositories).set({ turnAt: sql`now()` }).where(inArray(repositories.id, own));
}
