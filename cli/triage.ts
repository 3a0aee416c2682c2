import { type Assessment, triageBacklog } from "#lib/triage/backlog.ts";
import type { Classifier } from "#lib/triage/classifier.ts";
import { readIssueList } from "#lib/triage/issue-list.ts";

export type TriageFiles = { history?: string; issues: string; json?: boolean };

export async function triageFiles(options: TriageFiles): Promise<void> {
  if (options.history === "-" && options.issues === "-") {
    throw new Error("Only one of --history and --issues can be standard input.");
  }
  const history = options.history === undefined ? [] : await usableIssues(options.history);
  const issues = await usableIssues(options.issues);
  console.error(`Read ${history.length} past issues, and ${issues.length} to triage.`);

  const { classifier, assessments } = triageBacklog(history, issues);
  console.error(lesson(classifier));
  const results = new Map<number, Assessment>();
  for (const result of assessments) {
    results.set(result.number, { ...result, confidence: Number(result.confidence.toFixed(3)) });
    if (results.size % 500 === 0 || results.size === issues.length) {
      console.error(`Triaged ${results.size} of ${issues.length}.`);
    }
  }
  for (const result of issues.flatMap(({ number }) => results.get(number) ?? [])) {
    console.log(options.json ? JSON.stringify(result) : asText(result));
  }
}

async function usableIssues(path: string) {
  const { issues, problems } = await readIssueList(path);
  for (const problem of problems) console.error(`Skipped: ${problem}.`);
  return issues;
}

function lesson({ examples, labelKinds }: Classifier): string {
  if (examples === 0)
    return "No other issues are labelled with two or more kinds, so kinds are guessed from wording alone.";
  const meanings = [...labelKinds].map(([label, kind]) => `${JSON.stringify(label)} as ${kind}`);
  return `Learned from ${examples} issues, reading ${meanings.join(", ")}.`;
}

function asText({ number, kind, confidence, similar, duplicateOf }: Assessment): string {
  return [
    `#${number}`.padEnd(7),
    kind.padEnd(13),
    `${Math.round(confidence * 100)}%`.padStart(4),
    duplicateOf === null ? "" : `duplicate of #${duplicateOf}`,
    similar.length === 0 ? "" : `similar: ${similar.map((other) => `#${other}`).join(" ")}`,
  ]
    .filter(Boolean)
    .join("  ");
}
