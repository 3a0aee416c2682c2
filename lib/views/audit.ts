import { and, desc, eq, inArray, isNull, lt, or, type SQL } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { audit } from "#db/console-schema.ts";
import { cases, type Repository, repositories } from "#db/schema.ts";
import type { Viewer } from "#lib/auth/session.ts";
import { idsOf } from "./console-list.ts";
import { named } from "./period.ts";
import type { AuditQuery } from "./query.ts";
import { fullName } from "./summary.ts";

export type AuditPage = Awaited<ReturnType<typeof readEntries>>;

const ofInstallation = isNull(audit.repositoryId);

/** What was done in the viewer's repositories, and what they did outside any. */
export function readAudit(db: Db, viewer: Viewer, maintained: Repository[], { repo, before }: AuditQuery) {
  const visible = or(
    inArray(audit.repositoryId, idsOf(named(maintained, repo))),
    repo ? undefined : and(ofInstallation, eq(audit.accountId, viewer.id)),
  );
  return readEntries(db, and(visible, before ? lt(audit.id, before) : undefined), 100);
}

export const readInstallationAudit = (db: Db) => readEntries(db, ofInstallation, 20);

/** `older` is the `before` that gives the next page. */
async function readEntries(db: Db, where: SQL | undefined, limit: number) {
  const rows = await db
    .select({
      entry: audit,
      repository: { owner: repositories.owner, name: repositories.name },
      number: cases.subject,
    })
    .from(audit)
    .leftJoin(repositories, eq(repositories.id, audit.repositoryId))
    .leftJoin(cases, eq(cases.id, audit.caseId))
    .where(where)
    .orderBy(desc(audit.id))
    .limit(limit + 1);
  const entries = rows
    .slice(0, limit)
    .map(({ entry: { id, by, via, words, caseId, createdAt }, repository, number }) => ({
      id,
      at: createdAt,
      by,
      via,
      words,
      repo: repository && fullName(repository),
      caseId,
      number,
    }));
  return { entries, older: rows.length > limit ? (entries.at(-1)?.id ?? null) : null };
}
