/** How far the reports of a period have come. A stage counts a case that ever reached it. */
import { and, count, desc, eq, gte, inArray, isNotNull, sql } from "drizzle-orm";
import type { PgColumn } from "drizzle-orm/pg-core";
import type { Db } from "#db/connect.ts";
import { cases, type Repository } from "#db/schema.ts";
import { statuses } from "#lib/cases/status.ts";
import { idsOf } from "./console-list.ts";
import { periodOf } from "./period.ts";
import type { PeriodQuery } from "./query.ts";

export type Outcomes = Awaited<ReturnType<typeof readOutcomes>>;

/** `medianSeconds` runs from the report. */
const stage = (at: PgColumn) => ({
  cases: count(at),
  medianSeconds: sql<
    number | null
  >`percentile_cont(0.5) within group (order by extract(epoch from ${at} - ${cases.createdAt}))`,
});

const funnel = {
  reported: stage(cases.createdAt),
  approved: stage(cases.approvedAt),
  reproduced: stage(cases.reproducedAt),
  proven: stage(cases.provenAt),
  merged: stage(cases.mergedAt),
};

const stages = Object.keys(funnel) as (keyof typeof funnel)[];

export async function readOutcomes(db: Db, maintained: Repository[], query: PeriodQuery) {
  const { repositories, start, nameOf } = periodOf(maintained, query);
  const reports = and(
    inArray(cases.repositoryId, idsOf(repositories)),
    eq(cases.track, "fix"),
    isNotNull(cases.issue),
    gte(cases.createdAt, start),
  );
  const [[all], byRepository, byStatus] = await Promise.all([
    db.select(funnel).from(cases).where(reports),
    db
      .select({ id: cases.repositoryId, ...funnel })
      .from(cases)
      .where(reports)
      .groupBy(cases.repositoryId)
      .orderBy(desc(count()), cases.repositoryId),
    db
      .select({ status: cases.status, cases: count() })
      .from(cases)
      .where(reports)
      .groupBy(cases.status)
      .orderBy(desc(count()), cases.status),
  ]);
  return {
    stages: stages.map((name) => ({ name, cases: 0, medianSeconds: null, ...all?.[name] })),
    byRepository: byRepository.map(({ id, ...reached }) => ({ repo: nameOf.get(id) ?? "", ...reached })),
    byStatus: byStatus.map((row) => ({ ...row, words: statuses[row.status].words })),
  };
}
