/** Everything that waits for a maintainer, each with what it takes to decide. */
import { and, asc, eq, inArray, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { cases, events, ledger, type Repository } from "#db/schema.ts";
import { foldEvents } from "#lib/cases/facts.ts";
import type { Need } from "#lib/cases/highlights.ts";
import { toLogged } from "#lib/cases/log.ts";
import { readinessShown, readNewestCandidate } from "./case.ts";
import { readCasePage } from "./case-list.ts";
import { idsOf } from "./console-list.ts";
import { decisionOf } from "./decision.ts";
import { readHolds } from "./holds.ts";
import { type InboxQuery, needs } from "./query.ts";
import type { CaseSummary } from "./summary.ts";

export type InboxSection = Awaited<ReturnType<typeof readInbox>>[number];
export type InboxItem = InboxSection["cases"][number];

const rowsPerSection = 20;
const rowsAlone = 100;

/** Each kind has its own section, so that a flood of reports cannot bury a held write. */
export async function readInbox(db: Db, maintained: Repository[], query: InboxQuery) {
  const sections = await Promise.all(
    (query.need ? [query.need] : needs).map(async (need) => {
      const visible = and(inArray(cases.repositoryId, idsOf(maintained)), eq(cases.need, need));
      const page = await readCasePage(db, visible, query, query.need ? rowsAlone : rowsPerSection);
      return { need, ...page, cases: await withDetails(db, need, page.cases) };
    }),
  );
  return sections.filter(({ cases }) => cases.length > 0);
}

async function withDetails(db: Db, need: Need, summaries: CaseSummary[]) {
  if (summaries.length === 0) return [];
  const ids = summaries.map(({ id }) => id);
  const rows = await db.select().from(events).where(inArray(events.caseId, ids)).orderBy(asc(events.id));
  const logs = Map.groupBy(rows, ({ caseId }) => caseId);
  const spent = need === "budget" ? await spentOn(db, ids) : undefined;
  return Promise.all(
    summaries.map(async (summary) => {
      const facts = foldEvents(logs.get(summary.id)?.map(toLogged) ?? []);
      return {
        ...summary,
        need,
        decision: decisionOf(facts, { failures: 0 }),
        report: facts.report,
        holds: await readHolds(db, summary.id, facts),
        candidate: need === "candidate" ? await readNewestCandidate(db, summary.id, facts) : null,
        readiness: need === "blocked" ? readinessShown(facts) : null,
        plan: need === "budget" ? (facts.run?.plan ?? []) : [],
        spentUsd: spent?.get(summary.id) ?? null,
      };
    }),
  );
}

async function spentOn(db: Db, caseIds: number[]) {
  const rows = await db
    .select({ caseId: ledger.caseId, usd: sql`sum(${ledger.usd})`.mapWith(Number) })
    .from(ledger)
    .where(inArray(ledger.caseId, caseIds))
    .groupBy(ledger.caseId);
  return new Map(rows.map(({ caseId, usd }) => [caseId, usd]));
}
