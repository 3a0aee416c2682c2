/** What was spent, from the ledger's daily sums. */
import { and, type Column, desc, eq, gte, inArray, type SQL, sql } from "drizzle-orm";
import type { PgColumn } from "drizzle-orm/pg-core";
import type { Db } from "#db/connect.ts";
import { spending } from "#db/console-schema.ts";
import { cases, type Repository } from "#db/schema.ts";
import { settingsOf } from "#lib/cases/repositories.ts";
import { idsOf } from "./console-list.ts";
import { toCsv } from "./csv.ts";
import { shareOf } from "./figures.ts";
import { dayOf, periodOf } from "./period.ts";
import type { PeriodQuery } from "./query.ts";
import { fullName } from "./summary.ts";

export type Spending = Awaited<ReturnType<typeof readSpending>>;
export type Budget = Awaited<ReturnType<typeof readBudgets>>[number];

const total = (column: Column, only: SQL = sql`true`) =>
  sql`coalesce(sum(${column}) filter (where ${only}), 0)`.mapWith(Number);

const since = (start: Date, repositories: Repository[]) =>
  and(inArray(spending.repositoryId, idsOf(repositories)), gte(spending.day, dayOf(start.getTime())));

export async function readSpending(db: Db, maintained: Repository[], query: PeriodQuery) {
  const { repositories, start, days, nameOf } = periodOf(maintained, query);
  const inPeriod = since(start, repositories);
  const by = (column: PgColumn) =>
    db
      .select({ name: sql`${column}::text`.mapWith(String), usd: total(spending.usd) })
      .from(spending)
      .where(inPeriod)
      .groupBy(column)
      .orderBy(desc(sql`2`), column);
  const [[sums], byDay, byRepository, byModel, byPurpose, provenFixes, budgets] = await Promise.all([
    db
      .select({
        usd: total(spending.usd),
        estimatedCalls: total(spending.estimatedCalls),
        calls: total(spending.calls, sql`${spending.model} <> ''`),
        fresh: total(spending.inputTokens),
        read: total(spending.cacheReadTokens),
        written: total(spending.cacheWriteTokens),
      })
      .from(spending)
      .where(inPeriod),
    by(spending.day),
    by(spending.repositoryId),
    by(spending.model),
    by(spending.purpose),
    db.$count(
      cases,
      and(
        inArray(cases.repositoryId, idsOf(repositories)),
        eq(cases.track, "fix"),
        gte(cases.provenAt, start),
      ),
    ),
    readBudgets(db, repositories),
  ]);
  const { usd = 0, estimatedCalls = 0, calls = 0, fresh = 0, read = 0, written = 0 } = sums ?? {};
  return {
    usd,
    estimated: estimatedCalls > 0,
    calls,
    /** Of all the tokens that models were sent, the share that came from a cache. */
    cacheShare: shareOf(read, fresh + read + written),
    provenFixes,
    /** All that was spent counts, triage and failed attempts included. */
    usdPerProvenFix: shareOf(usd, provenFixes),
    byDay: days.map((day) => ({ name: day, usd: byDay.find(({ name }) => name === day)?.usd ?? 0 })),
    byRepository: byRepository.map(({ name, usd }) => ({ name: nameOf.get(Number(name)) ?? name, usd })),
    byModel: byModel.filter(({ name }) => name),
    byPurpose,
    budgets,
  };
}

export async function readBudgets(db: Db, repositories: Repository[]) {
  const today = dayOf(Date.now());
  const rows = await db
    .select({
      id: spending.repositoryId,
      today: total(spending.usd, gte(spending.day, today)),
      month: total(spending.usd),
    })
    .from(spending)
    .where(since(new Date(today.slice(0, 7)), repositories))
    .groupBy(spending.repositoryId);
  return repositories.map((repository) => {
    const { today = 0, month = 0 } = rows.find(({ id }) => id === repository.id) ?? {};
    return { repo: fullName(repository), today, month, ...settingsOf(repository).settings.budget };
  });
}

export async function spendingCsv(db: Db, maintained: Repository[], query: PeriodQuery): Promise<string> {
  const { repositories, start, nameOf } = periodOf(maintained, query);
  const rows = await db
    .select()
    .from(spending)
    .where(since(start, repositories))
    .orderBy(spending.day, spending.repositoryId, spending.purpose, spending.model);
  return toCsv(rows, {
    day: (row) => row.day,
    repository: (row) => nameOf.get(row.repositoryId) ?? "",
    purpose: (row) => row.purpose,
    model: (row) => row.model,
    calls: (row) => row.calls,
    input_tokens: (row) => row.inputTokens,
    cache_read_tokens: (row) => row.cacheReadTokens,
    cache_write_tokens: (row) => row.cacheWriteTokens,
    output_tokens: (row) => row.outputTokens,
    usd: (row) => Number(row.usd.toFixed(6)),
    estimated_calls: (row) => row.estimatedCalls,
  });
}
