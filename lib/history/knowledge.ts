/** What the history knows about one issue. */
import { and, eq, inArray, ne, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { pastIssues } from "#db/history-schema.ts";
import type { Issue } from "#lib/triage/issue.ts";
import { kindFromLabels } from "#lib/triage/label-kinds.ts";
import { assess } from "#lib/triage/lesson.ts";
import { exampleLength, mostExamples } from "#lib/triage/opinion.ts";
import type { Knowledge } from "#lib/triage/triage.ts";
import { issuesIn } from "./histories.ts";
import type { Recalled } from "./recall.ts";

/** `chosen` are the labels that people have given the issue. Examples are read only for a model. */
export async function consultHistory(
  db: Db,
  repositoryId: number,
  { lesson, index }: Recalled,
  { chosen, wantsExamples, ...issue }: Issue & { chosen: string[]; wantsExamples: boolean },
): Promise<Omit<Knowledge, "areas" | "leastConfidence">> {
  const assessment = await assess(issue, lesson, index);
  const labelled = assessment.matches.filter(
    ({ labels, similarity }) => wantsExamples && similarity > 0 && labels.length > 0,
  );
  const wanted = [...labelled.slice(0, mostExamples), assessment.duplicate ?? []].flat();

  const { number, title, labels, state, fixedBy } = pastIssues;
  const body = sql<string>`left(${pastIssues.body}, ${exampleLength})`;
  const numbers = wanted.map((match) => match.number);
  const rows = numbers.length
    ? await db
        .select({ number, title, body, labels, state, fixedBy })
        .from(pastIssues)
        .where(and(issuesIn(repositoryId), inArray(number, numbers), ne(state, "gone")))
    : [];
  const rowOf = (match?: { number: number }) => rows.find((row) => row.number === match?.number);
  const original = rowOf(assessment.duplicate);
  return {
    assessment,
    chosenKind: kindFromLabels(chosen, lesson.labelKinds),
    examples: labelled.flatMap((match) => rowOf(match) ?? []),
    duplicate:
      original && original.state !== "gone"
        ? { number: original.number, state: original.state, fixedBy: original.fixedBy ?? undefined }
        : undefined,
  };
}

export async function openedAt(db: Db, repositoryId: number, number: number): Promise<string | undefined> {
  const [issue] = await db
    .select({ createdAt: pastIssues.createdAt })
    .from(pastIssues)
    .where(and(issuesIn(repositoryId), eq(pastIssues.number, number)));
  return issue?.createdAt;
}
