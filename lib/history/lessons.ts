/** Learns from the stored issues, and keeps the lesson, so that no triage has to train. */
import { and, desc, eq, lt, ne, type SQL, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { type History, histories, pastIssues } from "#db/history-schema.ts";
import type { LabelledIssue } from "#lib/triage/issue.ts";
import { type Lesson, learn, mostExamples } from "#lib/triage/lesson.ts";
import { issuesIn, setHistory } from "./histories.ts";

/** How long until it may learn again. Learning then takes about a hundredth of the time, however busy the tracker. */
export function restLeftMs({ learnedAt, examples }: History): number {
  return learnedAt ? Math.max(0, Number(learnedAt) + 200 * examples - Date.now()) : 0;
}

/** `ignored` are Docket's own labels, which people apply too, and which say nothing about an issue. */
export async function relearn(db: Db, repositoryId: number, ignored: string[]): Promise<void> {
  await setHistory(db, repositoryId, { hasNewLabels: false, learnedAt: null });
  const labelled = await latestIssues(
    db,
    repositoryId,
    sql`cardinality(${pastIssues.labels}) > 0`,
    2 * mostExamples,
  );
  // They show today's templates.
  const unlabelled = await latestIssues(db, repositoryId, sql`cardinality(${pastIssues.labels}) = 0`, 500);
  const lesson = await learn(
    [...labelled, ...unlabelled].map((issue) => ({
      ...issue,
      labels: issue.labels.filter((name) => !ignored.includes(name)),
    })),
  );
  await setHistory(db, repositoryId, {
    lesson,
    learnedAt: new Date(),
    examples: lesson.classifier.examples,
    labelKinds: [...lesson.labelKinds],
  });
}

export async function readLesson(db: Db, repositoryId: number): Promise<Lesson> {
  const [row] = await db
    .select({ lesson: histories.lesson })
    .from(histories)
    .where(eq(histories.repositoryId, repositoryId));
  return row?.lesson ?? learn([]);
}

async function latestIssues(
  db: Db,
  repositoryId: number,
  which: SQL,
  most: number,
): Promise<LabelledIssue[]> {
  const { number, title, body, labels, createdAt } = pastIssues;
  const issues: LabelledIssue[] = [];
  while (issues.length < most) {
    const last = issues.at(-1);
    const page = await db
      .select({ number, title, body, labels, createdAt })
      .from(pastIssues)
      .where(
        and(issuesIn(repositoryId), ne(pastIssues.state, "gone"), which, last && lt(number, last.number)),
      )
      .orderBy(desc(number))
      .limit(25);
    if (page.length === 0) break;
    issues.push(...page);
  }
  return issues;
}
