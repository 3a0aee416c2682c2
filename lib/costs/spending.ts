/** The ledger's daily sums. Whatever changes the ledger changes them in the same transaction. */
import { type Column, type SQL, sql } from "drizzle-orm";
import { excluded } from "#db/columns.ts";
import type { Db } from "#db/connect.ts";
import { spending } from "#db/console-schema.ts";
import { ledger } from "#db/schema.ts";

const sums = {
  calls: sql`1`,
  inputTokens: ledger.inputTokens,
  cacheReadTokens: ledger.cacheReadTokens,
  cacheWriteTokens: ledger.cacheWriteTokens,
  outputTokens: ledger.outputTokens,
  usd: ledger.usd,
  estimatedCalls: sql`${ledger.estimated}::int`,
};

type Sum = keyof typeof sums;

const eachSum = <T>(make: (name: Sum, value: Column | SQL) => T) =>
  Object.fromEntries(Object.entries(sums).map(([name, value]) => [name, make(name as Sum, value)])) as Record<
    Sum,
    T
  >;

/** Adds these rows of the ledger to their days, or with -1 takes them out. */
export async function tally(tx: Db, rows: SQL | undefined, sign: 1 | -1 = 1): Promise<void> {
  const byDay = tx
    .select({
      repositoryId: ledger.repositoryId,
      day: sql`(${ledger.createdAt} at time zone 'UTC')::date`.as("day"),
      purpose: ledger.purpose,
      model: sql`coalesce(${ledger.model}, '')`.as("model"),
      ...eachSum((name, value) => sql`${sign} * sum(${value})`.as(name)),
    })
    .from(ledger)
    .where(rows)
    .groupBy(sql`1, 2, 3, 4`);
  await tx
    .insert(spending)
    .select(byDay)
    .onConflictDoUpdate({
      target: [spending.repositoryId, spending.day, spending.purpose, spending.model],
      set: eachSum((name) => sql`${spending[name]} + ${excluded(name)}`),
    });
}

export function rebuildSpending(db: Db): Promise<void> {
  return db.transaction(async (tx) => {
    await tx.execute(sql`lock table ${spending} in exclusive mode`);
    await tx.delete(spending);
    await tally(tx, undefined);
  });
}
