/** Cases, newest first. The board, the console and the inbox differ in which ones are `visible`. */
import { and, desc, eq, ilike, or, type SQL, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { cases, repositories } from "#db/schema.ts";
import type { Group } from "#lib/cases/status.ts";
import { groups, type ListQuery } from "./query.ts";
import { type CaseSummary, summarize } from "./summary.ts";

/** `total` stops at `maxCounted`. */
export type CasePage<Case = CaseSummary> = { total: number; hasMore: boolean; cases: Case[] };
export type CaseGroup = CasePage & { group: Group };

export const pageRows = 50;
export const apiRows = 500;
/** An exact count would read every case at each request. */
export const maxCounted = 1000;

export const inItsRepository = eq(repositories.id, cases.repositoryId);

export function listCases(
  db: Db,
  visible: SQL | undefined,
  query: ListQuery,
  rows: number,
): Promise<CaseGroup[]> {
  return Promise.all(
    (query.group ? [query.group] : groups).map(async (group) => ({
      group,
      ...(await readCasePage(db, and(visible, eq(cases.group, group)), query, rows)),
    })),
  );
}

export async function readCasePage(
  db: Db,
  visible: SQL | undefined,
  query: ListQuery,
  rows: number,
): Promise<CasePage> {
  const { id, subject, issue, pullRequest, title, goal, status, group, verdict, unmet, statusSince } = cases;
  const { owner, name, cloneUrl } = repositories;
  const wanted = and(visible, ...filters(query));
  const newestFirst = [desc(statusSince), desc(id)];
  const offset = ((query.page ?? 1) - 1) * rows;
  const found = await db
    .select({
      row: { id, subject, issue, pullRequest, title, goal, status, group, verdict, unmet, statusSince },
      repository: { owner, name, cloneUrl },
    })
    .from(cases)
    .innerJoin(repositories, inItsRepository)
    .where(wanted)
    .orderBy(...newestFirst)
    .limit(rows + 1)
    .offset(offset);

  const hasMore = found.length > rows;
  const counted = db
    .select({ id })
    .from(cases)
    .innerJoin(repositories, inItsRepository)
    .where(wanted)
    .orderBy(...newestFirst)
    .limit(maxCounted);
  return {
    total: hasMore || offset ? await db.$count(counted.as("counted")) : found.length,
    hasMore,
    cases: found.slice(0, rows).map(({ row, repository }) => summarize(row, repository)),
  };
}

function filters({ repo, issue, q }: ListQuery): (SQL | undefined)[] {
  return [
    repo ? eq(cases.repositoryId, idOf(repo)) : undefined,
    issue ? eq(cases.issue, issue) : undefined,
    q ? search(q) : undefined,
  ];
}

/** One id, so that an index gives the order. A repository that is gone may have had the same name. */
const idOf = (repo: string) =>
  sql`(select id from ${repositories} named where lower(owner || '/' || name) = lower(${repo}) order by removed, id desc limit 1)`;

function search(words: string): SQL | undefined {
  const inTitle = words
    .split(/\s+/)
    .map((word) => ilike(cases.title, `%${word.replace(/[\\%_]/g, "\\$&")}%`));
  const number = Number(words.match(/^#?(\d{1,9})$/)?.[1]);
  return or(and(...inTitle), ...(number ? [eq(cases.subject, number), eq(cases.pullRequest, number)] : []));
}
