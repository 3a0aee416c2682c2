import { asc, inArray } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { cases, events, type Repository } from "#db/schema.ts";
import { foldEvents } from "#lib/cases/facts.ts";
import { toLogged } from "#lib/cases/log.ts";
import { type CaseGroup, listCases } from "./case-list.ts";
import { type Decision, decisionOf } from "./decision.ts";
import type { ListQuery } from "./query.ts";
import type { CaseSummary } from "./summary.ts";

/** Only a case that waits for a maintainer has a `decision`. */
export type ConsoleCase = CaseSummary & { decision?: Decision | undefined };

export async function readConsoleList(
  db: Db,
  maintained: Repository[],
  query: ListQuery,
  rowsPerGroup: number,
): Promise<CaseGroup<ConsoleCase>[]> {
  const repositoryIds = maintained.map(({ id }) => id);
  const found = await listCases(db, inArray(cases.repositoryId, repositoryIds), query, rowsPerGroup);
  const waiting = found.find(({ group }) => group === "needs-maintainer")?.cases.map(({ id }) => id);
  const decisions = await readDecisions(db, waiting ?? []);
  return found.map((group) => ({
    ...group,
    cases: group.cases.map((each) => ({ ...each, decision: decisions.get(each.id) })),
  }));
}

async function readDecisions(db: Db, caseIds: number[]): Promise<Map<number, Decision>> {
  const rows = await db.select().from(events).where(inArray(events.caseId, caseIds)).orderBy(asc(events.id));
  const logs = Map.groupBy(rows, ({ caseId }) => caseId).entries();
  return new Map(logs.map(([caseId, log]) => [caseId, decisionOf(foldEvents(log.map(toLogged)))]));
}
