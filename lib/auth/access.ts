/** Who may see what in the console. No answer is cached, so access that is taken away ends at once. */
import { and, eq, exists } from "drizzle-orm";
import { type CaseRow, cases, type Repository, repositories } from "#db/schema.ts";
import { findRepository } from "#lib/cases/repositories.ts";
import { log } from "#lib/config/log.ts";
import type { Docket } from "#lib/runtime.ts";
import type { Viewer } from "./session.ts";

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

const isId = (text: string) => /^\d{1,15}$/.test(text);

export async function maintainedCase(
  docket: Docket,
  viewer: Viewer,
  id: string,
): Promise<MaintainedCase | undefined> {
  if (!isId(id)) return;
  const [found] = await docket.db
    .select({ row: cases, repository: repositories })
    .from(cases)
    .innerJoin(repositories, eq(repositories.id, cases.repositoryId))
    .where(and(eq(cases.id, Number(id)), eq(repositories.removed, false)));
  return found && (await maintains(docket, viewer, found.repository)) ? found : undefined;
}

export async function maintainedRepository(docket: Docket, viewer: Viewer, id: string) {
  const repository = isId(id) ? await findRepository(docket.db, Number(id)) : undefined;
  return repository && !repository.removed && (await maintains(docket, viewer, repository))
    ? repository
    : undefined;
}

/** Each costs a request to GitHub, so those without a case are left out unless they are asked for. */
export async function maintainedRepositories(
  docket: Docket,
  viewer: Viewer,
  which: "with-cases" | "all" = "with-cases",
): Promise<Maintained> {
  const { db } = docket;
  const itsCases = db.select({ id: cases.id }).from(cases).where(eq(cases.repositoryId, repositories.id));
  const all = await db
    .select()
    .from(repositories)
    .where(and(eq(repositories.removed, false), which === "all" ? undefined : exists(itsCases)))
    .orderBy(repositories.owner, repositories.name);

  const answers: (boolean | undefined)[] = [];
  while (answers.length < all.length) {
    const batch = all.slice(answers.length, answers.length + askedAtOnce);
    answers.push(...(await Promise.all(batch.map((repository) => maintains(docket, viewer, repository)))));
  }
  return {
    repositories: all.filter((_, index) => answers[index]),
    asked: all.length,
    unanswered: answers.includes(undefined),
  };
}

/** Undefined when GitHub gives no answer. */
async function maintains(docket: Docket, viewer: Viewer, repository: Repository) {
  try {
    return await docket.forge(repository).canWrite(viewer);
  } catch (err) {
    log.warn({ err, repositoryId: repository.id }, "GitHub did not answer a permission check");
    return undefined;
  }
}
