/** Changes to the stored copies of a repository's issues. */
import { and, eq, inArray, ne, sql } from "drizzle-orm";
import { excluded } from "#db/columns.ts";
import type { Db } from "#db/connect.ts";
import { histories, pastIssues } from "#db/history-schema.ts";
import type { ReadIssue } from "#lib/github/past-issues.ts";
import { issuesIn, pastIssueColumns, setHistory } from "./histories.ts";
import { dropProposals } from "./proposals.ts";

export async function storeIssues(db: Db, repositoryId: number, issues: ReadIssue[]): Promise<void> {
  // In small pieces, as each query holds up the embedded database.
  for (let at = 0; at < issues.length; at += 10) {
    const rows = issues.slice(at, at + 10).map(({ updatedAt: _, ...issue }) => ({ ...issue, repositoryId }));
    await db.transaction(async (tx) => {
      const numbers = rows.map(({ number }) => number);
      const known = await tx
        .select({
          number: pastIssues.number,
          labels: pastIssues.labels,
          title: pastIssues.title,
          body: pastIssues.body,
        })
        .from(pastIssues)
        .where(and(issuesIn(repositoryId), inArray(pastIssues.number, numbers)));
      // A maintainer must not approve one text on the strength of another.
      const edited = known.filter((old) =>
        rows.some(
          ({ number, title, body }) => number === old.number && (title !== old.title || body !== old.body),
        ),
      );
      if (edited.length)
        await dropProposals(
          tx,
          repositoryId,
          edited.map(({ number }) => number),
        );
      const labelsOf = (number: number) => known.find((row) => row.number === number)?.labels ?? [];
      if (rows.some(({ number, labels }) => String(labels) !== String(labelsOf(number))))
        await setHistory(tx, repositoryId, { hasNewLabels: true });
      await tx
        .insert(pastIssues)
        .values(rows)
        .onConflictDoUpdate({ target: key, set: asRead, setWhere: ne(pastIssues.state, "gone") });
    });
  }
}

const key = [pastIssues.repositoryId, pastIssues.number];

const asRead = {
  ...Object.fromEntries(Object.keys(pastIssueColumns).map((name) => [name, excluded(name)])),
  version: sql`case when (${pastIssues.title}, ${pastIssues.body}, ${pastIssues.labels}, ${pastIssues.createdAt})
    = (excluded.title, excluded.body, excluded.labels, excluded.created_at) then ${pastIssues.version} end`,
};

type Reported = { number: number; title: string; body: string; author: string; createdAt: string };

/** Adds an issue ahead of the next pass, so that a repeat within seconds is found. */
export async function rememberIssue(db: Db, repositoryId: number, issue: Reported): Promise<void> {
  await db.insert(histories).values({ repositoryId }).onConflictDoNothing();
  await db
    .insert(pastIssues)
    .values({ ...issue, repositoryId, state: "open" })
    .onConflictDoNothing();
}

/** For an issue that was deleted or moved, perhaps because nobody should see it. */
export async function forgetIssue(db: Db, repositoryId: number, number: number): Promise<void> {
  const blank = {
    title: "",
    body: "",
    author: "",
    state: "gone" as const,
    labels: [],
    guessed: [],
    version: null,
  };
  await db
    .insert(pastIssues)
    .values({ ...blank, repositoryId, number, createdAt: "" })
    .onConflictDoUpdate({ target: key, set: { ...blank, terms: null } });
  await dropProposals(db, repositoryId, [number]);
  await db.update(histories).set({ hasNewLabels: true }).where(eq(histories.repositoryId, repositoryId));
}
