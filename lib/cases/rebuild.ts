import { isDeepStrictEqual } from "node:util";
import { asc, eq, gt } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { cases } from "#db/schema.ts";
import { readLog, withCaseLocked } from "./log.ts";
import { summarize, summaryUpdate } from "./summary.ts";

const sliceMs = 45_000;

/** Folds each log again and mends the rows that differ. Where time runs out, `next` is the `after` to go on with. */
export async function rebuildRows(db: Db, after = 0) {
  const rows = await db
    .select({ id: cases.id })
    .from(cases)
    .where(gt(cases.id, after))
    .orderBy(asc(cases.id));
  const result = { checked: 0, mended: 0, next: null as number | null };
  const end = Date.now() + sliceMs;
  for (const { id } of rows) {
    if (await rebuildRow(db, id)) result.mended += 1;
    result.checked += 1;
    if (Date.now() > end) return { ...result, next: id };
  }
  return result;
}

function rebuildRow(db: Db, caseId: number): Promise<boolean> {
  return withCaseLocked(db, caseId, async (tx, row) => {
    const summary = summarize(await readLog(tx, caseId));
    if (isDeepStrictEqual({ ...row, ...summary }, row)) return false;
    await tx.update(cases).set(summaryUpdate(row, summary)).where(eq(cases.id, caseId));
    return true;
  });
}
