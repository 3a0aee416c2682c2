import { inArray } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { cases, type Repository } from "#db/schema.ts";
import { listCases } from "./case-list.ts";
import type { ListQuery } from "./query.ts";

export const idsOf = (repositories: Repository[]) => repositories.map(({ id }) => id);

export function readConsoleList(db: Db, maintained: Repository[], query: ListQuery, rowsPerGroup: number) {
  return listCases(db, inArray(cases.repositoryId, idsOf(maintained)), query, rowsPerGroup);
}
