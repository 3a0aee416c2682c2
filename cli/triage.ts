import { printable } from "#lib/config/printable.ts";
import { triageBacklog } from "#lib/triage/backlog.ts";
import type { Issue, LabelledIssue } from "#lib/triage/issue.ts";
import { readIssueList } from "#lib/triage/issue-list.ts";
import type { Assessment, Lesson } from "#lib/triage/lesson.ts";
import { percent } from "#lib/views/figures.ts";

export type TriageOptions = {
  history?: string;
  issues?: string;
  issue?: string;
  apply?: boolean;
  json?: boolean;
};

export async function triage(options: TriageOptions): Promise<void> {
  const { issue, issues, apply, json } = options;
  if (options.history === "-" && issues === "-")
    throw new Error("Only one of --history and --issues can be standard input.");
  if (apply && issue === undefined)
    throw new Error("--apply needs a live issue. Give --issue as owner/repo#N.");
  const history = options.history === undefined ? undefined : await usableIssues(options.history);

  if (issue !== undefined) {
    const { triageLive } = await import("./triage-live.ts");
    return triageLive(issue, { history, apply }, (past, live) => assessAll(past, [live], json));
  }
  if (issues === undefined) throw new Error("Give --issues with a file, or --issue with owner/repo#N.");
  await assessAll(history ?? [], await usableIssues(issues), json);
}

export type Assessed = { lesson: Lesson; results: Assessment[] };

async function assessAll(history: LabelledIssue[], issues: Issue[], json = false): Promise<Assessed> {
  console.error(`Read ${history.length} past issues, and ${issues.length} to triage.`);
  const { lesson, assessments } = await triageBacklog(history, issues);
  console.error(describe(lesson));
  const byNumber = new Map<number, Assessment & { number: number }>();
  for await (const result of assessments) {
    byNumber.set(result.number, result);
    if (byNumber.size % 500 === 0 || byNumber.size === issues.length)
      console.error(`Triaged ${byNumber.size} of ${issues.length}.`);
  }
  const results = issues.flatMap(({ number }) => byNumber.get(number) ?? []);
  for (const line of results.map(lineOf)) console.log(json ? JSON.stringify(line) : asText(line));
  return { lesson, results };
}

async function usableIssues(path: string) {
  const { issues, problems } = await readIssueList(path);
  for (const problem of problems) console.error(`Skipped: ${problem}.`);
  return issues;
}

function describe({ classifier: { examples }, labelKinds }: Lesson): string {
  if (examples === 0)
    return "No other issues are labelled with two or more kinds, so kinds are guessed from wording alone.";
  const meanings = [...labelKinds].map(([label, kind]) => `${JSON.stringify(label)} as ${kind}`);
  return printable(`Learned from ${examples} issues, reading ${meanings.join(", ")}.`);
}

const rounded = (confidence: number) => Number(confidence.toFixed(3));

const lineOf = ({
  number,
  kind,
  confidence,
  areas,
  matches,
  duplicate,
}: Assessment & { number: number }) => ({
  number,
  kind,
  confidence: rounded(confidence),
  areas: areas.map(({ name, confidence }) => ({ name, confidence: rounded(confidence) })),
  similar: matches.map((match) => match.number),
  duplicateOf: duplicate?.number ?? null,
});

function asText({
  number,
  kind,
  confidence,
  areas,
  similar,
  duplicateOf,
}: ReturnType<typeof lineOf>): string {
  return [
    `#${number}`.padEnd(7),
    kind.padEnd(13),
    percent(confidence).padStart(4),
    ...areas.map(
      (area) =>
        area.confidence >= 0.5 && printable(`${JSON.stringify(area.name)} ${percent(area.confidence)}`),
    ),
    duplicateOf !== null && `duplicate of #${duplicateOf}`,
    similar.length > 0 && `similar: ${similar.map((other) => `#${other}`).join(" ")}`,
  ]
    .filter(Boolean)
    .join("  ");
}
