/** How often maintainers agreed with the labels that Docket applied. */
import { and, desc, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { pastIssues } from "#db/history-schema.ts";
import { kindFromLabels, type LabelKinds } from "#lib/triage/label-kinds.ts";
import { issuesIn } from "./histories.ts";

export type Agreement = { label: string; kept: number; corrected: number; unseen: number };

/** A label counts as kept only once somebody has labelled or closed its issue, since silence is no agreement. */
export async function readAgreement(
  db: Db,
  repositoryId: number,
  known: { labelKinds: LabelKinds; ignored: string[] },
): Promise<Agreement[]> {
  const { number, labels, guessed, rejected, state } = pastIssues;
  const issues = await db
    .select({ labels, guessed, rejected, state })
    .from(pastIssues)
    .where(and(issuesIn(repositoryId), sql`cardinality(${guessed}) > 0`))
    .orderBy(desc(number))
    .limit(1000);

  const tally = new Map<string, Agreement>();
  for (const issue of issues) {
    const chosen = kindFromLabels(issue.labels, known.labelKinds);
    for (const label of issue.guessed.filter((name) => !known.ignored.includes(name))) {
      const isContradicted = chosen && (kindFromLabels([label], known.labelKinds) ?? chosen) !== chosen;
      const isSeen = issue.state !== "open" || issue.labels.length + issue.rejected.length > 0;
      const row = tally.get(label) ?? { label, kept: 0, corrected: 0, unseen: 0 };
      row[issue.rejected.includes(label) || isContradicted ? "corrected" : isSeen ? "kept" : "unseen"] += 1;
      tally.set(label, row);
    }
  }
  const total = ({ kept, corrected, unseen }: Agreement) => kept + corrected + unseen;
  return [...tally.values()].sort((one, other) => total(other) - total(one));
}
