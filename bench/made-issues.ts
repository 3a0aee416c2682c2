/** A large history for the benchmarks. Its texts come from the given issue files, or else from the packages' READMEs. */
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { Db } from "#db/connect.ts";
import { histories, pastIssues } from "#db/history-schema.ts";
import { parseRecords } from "#lib/config/records.ts";
import { relearn } from "#lib/history/lessons.ts";
import { indexIssues } from "#lib/history/recall.ts";
import { issueSchema } from "#lib/triage/issue-file.ts";

export type Text = { title: string; body: string; labels: string[] };

export function readIssueFile(path: string): string {
  const bytes = readFileSync(path);
  return String(path.endsWith(".gz") ? gunzipSync(bytes) : bytes);
}

export function readTexts(paths: string[]): Text[] {
  const schema = issueSchema.pick({ title: true, body: true, labels: true });
  const texts = paths.length
    ? paths.flatMap((path) => parseRecords(path, readIssueFile(path), schema))
    : sections();
  // Scattered, so that any stretch of them is a fair sample.
  return texts
    .map((text, at) => ({ text, key: (at * Math.SQRT2) % 1 }))
    .sort((one, other) => one.key - other.key)
    .map(({ text }) => ({ ...text, body: text.body.slice(0, 65_536) }));
}

function sections(): Text[] {
  return globSync(join(import.meta.dirname, "../node_modules/*/README.md"))
    .flatMap((path) => readFileSync(path, "utf8").split(/^#+ /m))
    .filter((section) => section.length > 300)
    .map((body, at) => ({
      title: body.slice(0, 70),
      body,
      labels: [["bug", "feature", "question"][at % 3] ?? ""],
    }));
}

/** The texts repeat to reach the size, so every term's list grows with it: the hard case for the index. */
export async function makeHistory(db: Db, repositoryId: number, texts: Text[], size: number): Promise<void> {
  await db.insert(histories).values({ repositoryId }).onConflictDoNothing();
  for (let from = 0; from < size; from += 500) {
    const rows = Array.from({ length: 500 }, (_, at) => from + at).flatMap((at) => {
      const text = texts[at % texts.length];
      const createdAt = new Date(at * 3_600_000).toISOString();
      return text
        ? { ...text, repositoryId, number: at + 1, author: "reporter", createdAt, state: "open" as const }
        : [];
    });
    await db.insert(pastIssues).values(rows);
  }
  await db.execute("analyze past_issues");
  await relearn(db, repositoryId, []);
  while (await indexIssues(db, repositoryId, "oldest"));
  await db.execute("vacuum analyze past_issues");
}
