/** Who may see what in the console. No answer is cached, so access that is taken away ends at once. */
import { and, eq, exists, inArray, or, sql } from "drizzle-orm";
import { spending } from "#db/console-schema.ts";
import { type CaseRow, cases, type Repository, repositories } from "#db/schema.ts";
import { findRepository } from "#lib/cases/repositories.ts";
import { log } from "#lib/config/log.ts";
import type { Docket } from "#lib/runtime.ts";
import type { Viewer } from "./session.ts";

export const isId = (text: string) => /^\d{1,15}$/.test(text);

type Level = "write" | "admin";

export type MaintainedCase = { row: CaseRow; repository: Repository };

/** `unanswered` says that GitHub failed for some repository, which is then left out. */
export type Maintained = { repositories: Repository[]; asked: number; unanswered: boolean };

/** The same words for a case that is hidden and for one that does not exist. */
export const noSuchCase =
  "There is no such case, or GitHub did not confirm that you have write permission on its repository.";

export const noSuchRepository =
  "There is no such repository, or GitHub did not confirm that you have write permission on it.";

// GitHub allows an App 100 requests at a time, and the cases need most of them.
const askedAtOnce = 10;

export async function maintainedCase(
  docket: Docket,
  viewer: Viewer,
  id: string,
): Promise<MaintainedCase | undefined> {
  return isId(id) ? (await maintainedCases(docket, viewer, [Number(id)]))[0] : undefined;
}

/** Those of them that the viewer may act on. GitHub is asked once for each repository. */
export async function maintainedCases(
  docket: Docket,
  viewer: Viewer,
  ids: number[],
): Promise<MaintainedCase[]> {
  const found = await docket.db
    .select({ row: cases, repository: repositories })
    .from(cases)
    .innerJoin(repositories, eq(repositories.id, cases.repositoryId))
    .where(and(inArray(cases.id, ids), eq(repositories.removed, false)))
    .orderBy(cases.id);
  const answers = new Map<number, boolean | undefined>();
  for (const { repository } of found) {
    if (!answers.has(repository.id)) answers.set(repository.id, await maintains(docket, viewer, repository));
  }
  return found.filter(({ repository }) => answers.get(repository.id));
}

export async function maintainedRepository(docket: Docket, viewer: Viewer, id: string) {
  const repository = isId(id) ? await findRepository(docket.db, Number(id)) : undefined;
  return repository && !repository.removed && (await maintains(docket, viewer, repository))
    ? repository
    : undefined;
}

export type Which = { unused?: boolean; repo?: string | undefined; level?: Level };

/**
 * Each costs a request to GitHub, so those with no case and no cost are left out unless `unused` is set.
 * `repo` says that the caller needs only that one.
 */
export async function maintainedRepositories(
  docket: Docket,
  viewer: Viewer,
  { unused = false, repo, level = "write" }: Which = {},
): Promise<Maintained> {
  const { db } = docket;
  const itsCases = db.select({ id: cases.id }).from(cases).where(eq(cases.repositoryId, repositories.id));
  const itsCosts = db
    .select({ day: spending.day })
    .from(spending)
    .where(eq(spending.repositoryId, repositories.id));
  const all = await db
    .select()
    .from(repositories)
    .where(
      and(
        eq(repositories.removed, false),
        unused ? undefined : or(exists(itsCases), exists(itsCosts)),
        // Anyone can sign in, and the answer's delay would tell them whether a private name exists.
        repo && viewer.token
          ? sql`lower(${repositories.owner} || '/' || ${repositories.name}) = lower(${repo})`
          : undefined,
      ),
    )
    .orderBy(repositories.owner, repositories.name);

  const answers: (boolean | undefined)[] = [];
  while (answers.length < all.length) {
    const batch = all.slice(answers.length, answers.length + askedAtOnce);
    answers.push(
      ...(await Promise.all(batch.map((repository) => maintains(docket, viewer, repository, level)))),
    );
  }
  return {
    repositories: all.filter((_, index) => answers[index]),
    asked: all.length,
    unanswered: answers.includes(undefined),
  };
}

/** Undefined when GitHub gives no answer. */
async function maintains(docket: Docket, viewer: Viewer, repository: Repository, level: Level = "write") {
  try {
    return await docket.forge(repository).canWrite(viewer, level);
  } catch (err) {
    log.warn({ err, repositoryId: repository.id }, "GitHub did not answer a permission check");
    return undefined;
  }
}
