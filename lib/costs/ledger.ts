/** The ledger. A call's worst case is written before the call, so parallel cases cannot overrun a budget. */
import { and, eq, gte, inArray, type SQL, sql } from "drizzle-orm";
import { type Db, lockName } from "#db/connect.ts";
import { ledger } from "#db/schema.ts";
import type { BudgetScope } from "#lib/cases/events.ts";
import type { Settings } from "#lib/config/settings.ts";
import { tally } from "./spending.ts";

export type Purpose = "triage" | "author" | "compaction" | "comparison" | "screen" | "sandbox";

export type Account = {
  repositoryId: number;
  /** Without one, only the limits for the day and the month apply. */
  caseId?: number;
  budget: Settings["budget"];
  /** What maintainers have granted this case beyond every limit. */
  extraUsd: number;
};

export class BudgetSpent extends Error {
  scope: BudgetScope;
  constructor(scope: BudgetScope) {
    super(`The budget for this ${scope} is spent.`);
    this.scope = scope;
  }
}

/** The dollars left under the tightest limit. Days and months are UTC's. */
export async function roomLeft(db: Db, account: Account): Promise<{ usd: number; scope: BudgetScope }> {
  const since = (unit: SQL) =>
    and(
      eq(ledger.repositoryId, account.repositoryId),
      gte(ledger.createdAt, sql`date_trunc(${unit}, now(), 'UTC')`),
    );
  const { caseId, budget } = account;
  const limits = [
    ...(caseId ? [{ scope: "case", limit: budget.perCase, rows: eq(ledger.caseId, caseId) } as const] : []),
    { scope: "day", limit: budget.perDay, rows: since(sql`'day'`) },
    { scope: "month", limit: budget.perMonth, rows: since(sql`'month'`) },
  ] as const;

  let tightest: { usd: number; scope: BudgetScope } = { usd: Infinity, scope: "case" };
  for (const { scope, limit, rows } of limits) {
    const usd = limit + account.extraUsd - (await spent(db, rows));
    if (usd < tightest.usd) tightest = { usd, scope };
  }
  return tightest;
}

export async function spent(db: Db, rows: SQL | undefined): Promise<number> {
  const [total] = await db
    .select({ usd: sql`coalesce(sum(${ledger.usd}), 0)`.mapWith(Number) })
    .from(ledger)
    .where(rows);
  return total?.usd ?? 0;
}

/** Returns the reservation's row id, or throws `BudgetSpent`. */
export function reserve(db: Db, account: Account, call: { purpose: Purpose; model: string; usd: number }) {
  const { repositoryId, caseId } = account;
  return db.transaction(async (tx) => {
    await lockName(tx, `budget ${repositoryId}`);
    const room = await roomLeft(tx, account);
    if (call.usd > room.usd) throw new BudgetSpent(room.scope);
    const [row] = await tx
      .insert(ledger)
      .values({ repositoryId, caseId, ...call, estimated: true })
      .returning({ id: ledger.id });
    if (!row) throw new Error("The reservation was not stored.");
    await tally(tx, eq(ledger.id, row.id));
    return row.id;
  });
}

export function settle(db: Db, id: number, actual: Partial<typeof ledger.$inferInsert>): Promise<void> {
  const row = eq(ledger.id, id);
  return db.transaction(async (tx) => {
    await tally(tx, row, -1);
    await tx.update(ledger).set(actual).where(row);
    await tally(tx, row);
  });
}

export async function chargeSandbox(
  db: Db,
  owner: Pick<Account, "repositoryId" | "caseId">,
  minutes: number,
  usdPerMinute: number,
) {
  const minute = { ...owner, purpose: "sandbox" as const, usd: usdPerMinute, estimated: false };
  if (minutes <= 0) return;
  await db.transaction(async (tx) => {
    const rows = await tx
      .insert(ledger)
      .values(Array.from({ length: minutes }, () => minute))
      .returning({ id: ledger.id });
    await tally(
      tx,
      inArray(
        ledger.id,
        rows.map(({ id }) => id),
      ),
    );
  });
}
