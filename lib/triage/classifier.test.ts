/** Every issue here is made up, and model-labelled. */
import { expect, test } from "vitest";
import { classify } from "./classifier.ts";
import type { LabelledIssue } from "./issue.ts";
import { kindNamedBy } from "./labels.ts";
import { learn } from "./lesson.ts";

const parts = ["parser", "router", "cache", "logger", "editor", "importer", "sidebar"];

function history(count: number, ...sorts: [title: string, ...labels: string[]][]): LabelledIssue[] {
  return sorts.flatMap(([title, ...labels], sort) =>
    Array.from({ length: count }, (_, at) => ({
      number: sort * count + at + 1,
      title: title.replace("_", parts[at % parts.length] ?? ""),
      body: "",
      labels,
    })),
  );
}

async function trained(issues: LabelledIssue[]) {
  const { classifier, boilerplate, labelKinds } = await learn(issues);
  return {
    labelKinds,
    examples: classifier.examples,
    classify: (report) => classify(report, classifier, boilerplate),
  };
}

const titled = (title: string) => ({ title, body: "" });

test.for([
  ["Parser crashes on an empty file", "bug"],
  ["Add an option to sort by name", "feature"],
  ["How do I change the port?", "question"],
  ["Typo in the README", "documentation"],
  ["Bump eslint to 9", "task"],
  ["Best online casino, buy now", "spam"],
  ["", "bug"],
] as const)("with no history, %j reads as %s", async ([title, kind]) => {
  expect((await trained([])).classify(titled(title)).kind).toBe(kind);
});

test("the repository's habits outweigh the usual wording", async () => {
  const report = titled("Install fails behind a proxy");
  const habits = history(20, ["Install of the _ fails", "question"], ["The _ drops a line", "bug"]);
  expect((await trained([])).classify(report).kind).toBe("bug");
  expect((await trained(habits)).classify(report).kind).toBe("question");
});

test("a form's answer tells the kind", async () => {
  const form = (answer: string) => `### Type\n\n${answer}\n\n### Details\n\nSee the title.`;
  const issues = history(10, ["The _", "bug"], ["The _", "feature"]).map((issue) => ({
    ...issue,
    body: form(issue.labels[0] === "bug" ? "Red" : "Green"),
  }));
  const { classify } = await trained(issues);
  expect(["Red", "Green"].map((answer) => classify({ title: "The cache", body: form(answer) }).kind)).toEqual(
    ["bug", "feature"],
  );
});

test("confidence is low where the labels do not follow the text", async () => {
  const report = titled("The cache crashes");
  const steady = history(40, ["The _ crashes", "bug"], ["Add a _", "feature"]);
  const erratic = steady.map((issue, at) => ({ ...issue, labels: [at % 3 === 0 ? "feature" : "bug"] }));
  expect((await trained(steady)).classify(report).confidence).toBeGreaterThan(0.95);
  expect((await trained(erratic)).classify(report).confidence).toBeLessThan(0.8);
});

test("versions and dates in the text decide nothing", async () => {
  const { classify } = await trained(
    history(10, ["The _ in 1.0, 2019", "bug"], ["The _ in 7.3, 2024", "feature"]),
  );
  expect(classify(titled("The cache in 1.0, 2019"))).toEqual(classify(titled("The cache in 7.3, 2024")));
});

test("a repository that labels only its bugs still gets questions", async () => {
  const classifier = await trained(history(50, ["The _ crashes", "bug"]));
  expect(classifier.examples).toBe(0);
  expect(classifier.classify(titled("How do I reset the cache?")).kind).toBe("question");
});

test("labels with unknown names are read from their issues, and areas are not", async () => {
  const issues = history(
    12,
    ["The _ crashes", "Fehler", "backend"],
    ["Add a second _", "Wunsch", "backend"],
    ["How do I use the _?", "question", "newcomer"],
    ["The _ hangs", "needs info"],
  );
  expect(Object.fromEntries((await trained(issues)).labelKinds)).toEqual({
    Fehler: "bug",
    Wunsch: "feature",
    question: "question",
  });
});

test("an issue whose labels disagree teaches nothing", async () => {
  const issues = history(3, ["A _", "bug"], ["B _", "feature"], ["C _", "bug", "feature"]);
  expect((await trained(issues)).examples).toBe(6);
});

test.for([
  ["Type: Bug", "bug"],
  [":beetle: bug", "bug"],
  ["🐛 bug", "bug"],
  ["C-feature-request", "feature"],
  ["kind/support", "question"],
  ["type:docs-bug", "documentation"],
  ["not a bug", undefined],
  ["debugger", undefined],
] as const)("the label %s names the kind %s", ([label, kind]) => {
  expect(kindNamedBy(label)).toBe(kind);
});
