/** Triage with no model: kinds by cross-validation, and duplicates by replaying a tracker. */
import { readFileSync } from "node:fs";
import { z } from "zod";
import { parseRecords } from "#lib/config/records.ts";
import { triageBacklog } from "#lib/triage/backlog.ts";
import { classify } from "#lib/triage/classifier.ts";
import type { LabelledIssue } from "#lib/triage/issue.ts";
import { issueSchema } from "#lib/triage/issue-file.ts";
import { learn } from "#lib/triage/lesson.ts";
import { report, usage } from "./compare.ts";
import { readIssueFile } from "./made-issues.ts";

const [labelledPath, trackerPath, answersPath, only] = process.argv.slice(2);
if (!labelledPath || !trackerPath || !answersPath) {
  usage("node bench/triage.ts LABELLED.jsonl[.gz] TRACKER.jsonl[.gz] ANSWERS.json [kinds|areas|duplicates]");
}

const schema = issueSchema
  .omit({ createdAt: true })
  .extend({ number: z.int(), repo: z.string().default("") });
const load = (path: string) => parseRecords(path, readIssueFile(path), schema);
const labelled = load(labelledPath);
const tracker = load(trackerPath);
const answers = z.record(z.string(), z.array(z.int())).parse(JSON.parse(readFileSync(answersPath, "utf8")));

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
const share = <Item>(items: Item[], holds: (item: Item) => boolean) =>
  items.filter(holds).length / items.length;
const deviation = (values: number[]) =>
  Math.sqrt((mean(values.map((value) => (value - mean(values)) ** 2)) * values.length) / (values.length - 1));
const spread = (values: number[]) => `${mean(values).toFixed(3)} ± ${deviation(values).toFixed(3)}`;

function shuffled<Item>(items: Item[], seed: number): Item[] {
  let state = seed;
  const keyed = items.map((item) => {
    state = (state * 48_271) % 2_147_483_647;
    return { item, key: state };
  });
  return keyed.sort((one, other) => one.key - other.key).map(({ item }) => item);
}

type Outcome = { truth: string | undefined; kind: string; confidence: number };
const isRight = ({ truth, kind }: Outcome) => truth === kind;

function macroF1(outcomes: Outcome[]): number {
  const scores = [...Map.groupBy(outcomes, ({ truth }) => truth)].map(([truth, members]) => {
    const guessed = outcomes.filter(({ kind }) => kind === truth);
    return (2 * members.filter(isRight).length) / (members.length + guessed.length);
  });
  return mean(scores);
}

function calibrationError(outcomes: Outcome[]): number {
  const bins = [...Map.groupBy(outcomes, ({ confidence }) => Math.floor(confidence * 10)).values()];
  const gaps = bins.map(
    (bin) => bin.length * Math.abs(share(bin, isRight) - mean(bin.map((one) => one.confidence))),
  );
  return (mean(gaps) * bins.length) / outcomes.length;
}

type Alter = (history: LabelledIssue[]) => LabelledIssue[];

function fiveFolds(issues: LabelledIssue[], alter: Alter): Promise<Outcome[][]> {
  const folds = [0, 1, 2, 3, 4].map(async (fold) => {
    const { classifier, boilerplate } = await learn(alter(issues.filter((_, at) => at % 5 !== fold)));
    return issues
      .filter((_, at) => at % 5 === fold)
      .map((issue) => ({ truth: issue.labels[0], ...classify(issue, classifier, boilerplate) }));
  });
  return Promise.all(folds);
}

async function measureKinds() {
  const repos = [...Map.groupBy(labelled, ({ repo }) => repo)];
  const histories: [string, number, Alter][] = [
    ["The other four folds", 3, (history) => history],
    [
      "The same, with meaningless label names",
      1,
      (history) => history.map((issue) => ({ ...issue, labels: issue.labels.map((label) => btoa(label)) })),
    ],
    ["90 issues", 1, (history) => history.slice(0, 90)],
    ["30 issues", 1, (history) => history.slice(0, 30)],
    ["None", 1, () => []],
  ];
  const rows = await Array.fromAsync(histories, async ([name, rounds, alter]) => {
    const byRepo = await Array.fromAsync(repos, async ([, issues]) =>
      (
        await Array.fromAsync({ length: rounds }, (_, round) =>
          fiveFolds(shuffled(issues, 1000 + round), alter),
        )
      ).flat(),
    );
    const all = byRepo.flat(2);
    const sure = all.filter(({ confidence }) => confidence >= 0.8);
    return [
      name,
      spread(byRepo.map((folds) => macroF1(folds.flat()))),
      ...byRepo.map((folds) => spread(folds.map(macroF1))),
      calibrationError(all).toFixed(3),
      `${(sure.length / all.length).toFixed(2)}, ${share(sure, isRight).toFixed(2)}`,
    ];
  });
  report(
    [
      "History",
      "Macro-F1",
      ...repos.map(([repo]) => repo),
      "Calibration error",
      "At 0.8 or more: share, right",
    ],
    rows,
  );
}

/** The data has no area labels, so the five repositories are mixed into one tracker, and each stands in for an area. */
async function measureAreas() {
  const issues = shuffled(labelled, 1).map((issue, at) => ({
    ...issue,
    number: at + 1,
    labels: [issue.repo],
  }));
  const asked = issues.slice(-300);
  const results = await Array.fromAsync((await triageBacklog(issues, asked)).assessments);
  const named = results.flatMap(({ areas }, at) =>
    areas.flatMap(({ name, confidence }) => (confidence >= 0.8 ? name === asked[at]?.repo : [])),
  );
  report(
    ["Areas", "Named at 0.8 or more", "Of those, right"],
    [[`${asked.length} issues`, `${named.length}`, share(named, Boolean).toFixed(2)]],
  );
}

async function measureDuplicates() {
  const results = await Array.fromAsync((await triageBacklog([], tracker)).assessments, (result) => ({
    number: result.number,
    similar: result.matches.map(({ number }) => number),
    duplicateOf: result.duplicate?.number ?? null,
  }));
  const linked = results.filter(({ number }) => answers[number]);
  const recalls = [1, 5, 10].map((depth) => {
    const recall = share(linked, ({ number, similar }) =>
      similar.slice(0, depth).some((other) => answers[number]?.includes(other)),
    );
    return [
      `Recall at ${depth}`,
      `${recall.toFixed(2)} ± ${Math.sqrt((recall * (1 - recall)) / linked.length).toFixed(2)}`,
    ];
  });
  const named = results.filter(({ duplicateOf }) => duplicateOf !== null);
  const wrong = named.filter(
    ({ number, duplicateOf }) => !answers[number]?.some((other) => other === duplicateOf),
  );
  report(
    ["Duplicates", "Result"],
    [
      ...recalls,
      ["Rightly named", `${named.length - wrong.length} of ${linked.length}`],
      [
        "Wrongly named",
        `${wrong.length} of ${results.length}, ${((100 * wrong.length) / results.length).toFixed(1)}%`,
      ],
    ],
  );
}

for (const [name, measure] of Object.entries({
  kinds: measureKinds,
  areas: measureAreas,
  duplicates: measureDuplicates,
})) {
  if (!only || only === name) await measure();
}
