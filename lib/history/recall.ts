/**
 * A repository's lesson and index. Postgres holds both, and a process keeps a copy for the repositories
 * that it served last, which it brings up to date at each use.
 */
import { and, asc, desc, eq, isNull, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { histories, pastIssues } from "#db/history-schema.ts";
import { findBoilerplate } from "#lib/triage/boilerplate.ts";
import { mapGently } from "#lib/triage/breathe.ts";
import type { Lesson } from "#lib/triage/lesson.ts";
import { SimilarIssues } from "#lib/triage/similar.ts";
import { weighTerms } from "#lib/triage/terms.ts";
import { issuesIn, readHistory } from "./histories.ts";
import { readLesson } from "./lessons.ts";

export type Recalled = { lesson: Lesson; index: SimilarIssues };

type Copy = Recalled & { learnedAt: number; last: { version: number; number: number } };

const mostCopies = 8;
const copies = new WeakMap<Db, Map<number, Promise<Copy | undefined>>>();

export async function recall(db: Db, repositoryId: number): Promise<Recalled> {
  const kept = copies.get(db) ?? new Map<number, Promise<Copy | undefined>>();
  // In turn, so that two triages at once load it only once.
  const updated = Promise.resolve(kept.get(repositoryId)).then((copy) => update(db, repositoryId, copy));
  kept.delete(repositoryId);
  kept.set(
    repositoryId,
    updated.catch(() => undefined),
  );
  copies.set(db, new Map([...kept].slice(-mostCopies)));
  return updated;
}

async function update(db: Db, repositoryId: number, old: Copy | undefined): Promise<Copy> {
  const history = await readHistory(db, repositoryId);
  // The count starts again when a repository's data is deleted.
  const kept = old && old.last.version <= (history?.version ?? 0) ? old : undefined;
  const learnedAt = Number(history?.learnedAt ?? kept?.learnedAt ?? 0);
  const copy = {
    index: new SimilarIssues(),
    last: { version: 0, number: 0 },
    ...kept,
    learnedAt,
    lesson: kept?.learnedAt === learnedAt ? kept.lesson : await readLesson(db, repositoryId),
  };
  const { version, number, title, labels, createdAt, terms, state } = pastIssues;
  for (;;) {
    const rows = await db
      .select({ version, number, title, labels, createdAt, terms, state })
      .from(pastIssues)
      .where(
        and(
          issuesIn(repositoryId),
          sql`(${version}, ${number}) > (${copy.last.version}, ${copy.last.number})`,
        ),
      )
      .orderBy(asc(version), asc(number))
      .limit(50);
    await mapGently(rows, ({ version, terms, state, ...entry }) => {
      if (terms && state !== "gone") copy.index.add({ ...entry, terms });
      else copy.index.remove(entry.number);
      copy.last = { version: version ?? 0, number: entry.number };
    });
    if (rows.length < 50) return copy;
  }
}

/** Indexes some of the issues that changed, and says whether there were any. */
export async function indexIssues(
  db: Db,
  repositoryId: number,
  first: "oldest" | "newest",
): Promise<boolean> {
  const { number, title, body } = pastIssues;
  const mark = sql<string>`md5(${title} || ${body})`;
  const changed = await db
    .select({ number, title, body, mark })
    .from(pastIssues)
    .where(and(issuesIn(repositoryId), isNull(pastIssues.version)))
    .orderBy(first === "oldest" ? asc(number) : desc(number))
    .limit(first === "oldest" ? 100 : 20);
  if (changed.length === 0) return false;

  // The lesson knows today's templates, and issues of one age show their own.
  const { lesson } = await recall(db, repositoryId);
  const boilerplate = (await findBoilerplate(changed)).union(lesson.boilerplate);
  for (let at = 0; at < changed.length; at += 5) {
    const weighed = await mapGently(changed.slice(at, at + 5), (issue) => ({
      ...issue,
      terms: weighTerms(issue, boilerplate),
    }));
    // The lock on the count makes batches commit in its order, so that a copy misses none.
    await db.transaction(async (tx) => {
      const [batch] = await tx
        .update(histories)
        .set({ version: sql`${histories.version} + 1` })
        .where(eq(histories.repositoryId, repositoryId))
        .returning({ version: histories.version });
      for (const issue of weighed) {
        // One that changed again meanwhile waits for the next batch.
        const isAsRead = and(issuesIn(repositoryId), eq(number, issue.number), eq(mark, issue.mark));
        await tx.update(pastIssues).set({ terms: issue.terms, version: batch?.version }).where(isAsRead);
      }
    });
  }
  return true;
}
