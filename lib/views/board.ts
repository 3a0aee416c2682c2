import { and, eq, exists, gt, ne, or, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { cases, repositories } from "#db/schema.ts";
import { type CaseGroup, listCases } from "./case-list.ts";
import type { ListQuery } from "./query.ts";
import { fullName } from "./summary.ts";

/** The one rule for what anyone may see. Every public query goes through it. */
export const isPublic = and(
  eq(cases.listed, true),
  eq(repositories.isPrivate, false),
  eq(repositories.dryRun, false),
  eq(repositories.removed, false),
);

const isCurrent = or(ne(cases.group, "done"), gt(cases.statusSince, sql`now() - interval '7 days'`));

/** A case that is asked for by its issue is found however long ago it ended. */
export function readBoard(db: Db, query: ListQuery, rowsPerGroup: number): Promise<CaseGroup[]> {
  return listCases(db, query.issue ? isPublic : and(isPublic, isCurrent), query, rowsPerGroup);
}

export async function boardRepositories(db: Db): Promise<string[]> {
  const itsPublicCases = db
    .select({ id: cases.id })
    .from(cases)
    .where(and(eq(cases.repositoryId, repositories.id), isPublic));
  const rows = await db
    .select({ owner: repositories.owner, name: repositories.name })
    .from(repositories)
    .where(exists(itsPublicCases))
    .orderBy(repositories.owner, repositories.name);
  return rows.map(fullName);
}
