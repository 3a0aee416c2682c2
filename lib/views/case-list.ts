/** Cases by group, newest first. The board and the console differ in which ones are `visible`. */
import { and, count, desc, eq, ilike, or, type SQL, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { cases, repositories } from "#db/schema.ts";
import type { Group } from "#lib/cases/status.ts";
import { groups, type ListQuery } from "./query.ts";
import { type CaseSummary, summarize } from "./summary.ts";

export type CaseGroup<Case = CaseSummary> = { group: Group; total: number; hasMore: boolean; cases: Case[] };

export const pageRows = 50;
export const apiRows = 500;

const inItsRepository = eq(repositories.id, cases.repositoryId);

export async function listCases(
  db: Db,
  visible: SQL | undefined,
  query: ListQuery,
  rowsPerGroup: number,
): Promise<CaseGroup[]> {
  const wanted = and(visible, ...filters(query));
  const offset = ((query.page ?? 1) - 1) * rowsPerGroup;
  const totals = await db
    .select({ group: cases.group, total: count() })
    .from(cases)
    .innerJoin(repositories, inItsRepository)
    .where(wanted)
    .groupBy(cases.group);

  return Promise.all(
    (query.group ? [query.group] : groups).map(async (group) => {
      const total = totals.find((each) => each.group === group)?.total ?? 0;
      const inGroup = and(wanted, eq(cases.group, group));
      const rows = total > offset ? await readRows(db, inGroup, rowsPerGroup, offset) : [];
      return { group, total, hasMore: total > offset + rowsPerGroup, cases: rows };
    }),
  );
}

async function readRows(db: Db, where: SQL | undefined, limit: number, offset: number) {
  const { id, subject, issue, pullRequest, title, goal, status, group, verdict, unmet, statusSince } = cases;
  const { owner, name, cloneUrl } = repositories;
  const rows = await db
    .select({
      row: { id, subject, issue, pullRequest, title, goal, status, group, verdict, unmet, statusSince },
      repository: { owner, name, cloneUrl },
    })
    .from(cases)
    .innerJoin(repositories, inItsRepository)
    .where(where)
    .orderBy(desc(statusSince), desc(id))
    .limit(limit)
    .offset(offset);
  return rows.map(({ row, repository }) => summarize(row, repository));
}

function filters({ repo, issue, q }: ListQuery): (SQL | undefined)[] {
  return [
    repo ? sql`lower(${repositories.owner} || '/' || ${repositories.name}) = lower(${repo})` : undefined,
    issue ? eq(cases.issue, issue) : undefined,
    q ? search(q) : undefined,
  ];
}

function search(words: string): SQL | undefined {
  const inTitle = words
    .split(/\s+/)
    .map((word) => ilike(cases.title, `%${word.replace(/[\\%_]/g, "\\$&")}%`));
  const number = Number(words.match(/^#?(\d{1,9})$/)?.[1]);
  return or(and(...inTitle), ...(number ? [eq(cases.subject, number), eq(cases.pullRequest, number)] : []));
}
