import { type Column, count, eq, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { ledger } from "#db/schema.ts";

export type Costs = Awaited<ReturnType<typeof readCosts>>;

const total = (column: Column) => sql`sum(${column})`.mapWith(Number);

/** A case's ledger, by purpose and model. `calls` is minutes for the sandbox. */
export async function readCosts(db: Db, caseId: number) {
  const lines = await db
    .select({
      purpose: ledger.purpose,
      model: ledger.model,
      calls: count(),
      inputTokens: total(ledger.inputTokens),
      cacheReadTokens: total(ledger.cacheReadTokens),
      cacheWriteTokens: total(ledger.cacheWriteTokens),
      outputTokens: total(ledger.outputTokens),
      reasoningTokens: total(ledger.reasoningTokens),
      usd: total(ledger.usd),
      estimated: sql<boolean>`bool_or(${ledger.estimated})`,
    })
    .from(ledger)
    .where(eq(ledger.caseId, caseId))
    .groupBy(ledger.purpose, ledger.model)
    .orderBy(sql`min(${ledger.id})`);
  return {
    lines,
    usd: lines.reduce((sum, { usd }) => sum + usd, 0),
    estimated: lines.some(({ estimated }) => estimated),
  };
}
