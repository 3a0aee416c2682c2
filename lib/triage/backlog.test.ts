/** Every issue here is made up, and model-labelled. */
import { expect, test } from "vitest";
import { triageBacklog } from "./backlog.ts";
import type { LabelledIssue } from "./issue.ts";
import { SimilarIssues } from "./similar.ts";
import { weighTerms } from "./terms.ts";

const issue = (number: number, title: string, body = "", ...labels: string[]) => ({
  number,
  title,
  body,
  labels,
});
const assessed = async (history: LabelledIssue[], issues: LabelledIssue[]) =>
  Array.fromAsync((await triageBacklog(history, issues)).assessments, ({ matches, duplicate, ...rest }) => ({
    ...rest,
    similar: matches.map(({ number }) => number),
    duplicateOf: duplicate?.number ?? null,
  }));
const entry = (issue: LabelledIssue) => ({ ...issue, terms: weighTerms(issue, new Set()) });
const unrelated = (from: number, count: number, body = "") =>
  Array.from({ length: count }, (_, at) => issue(from + at, `Topic${from + at}`, body));

const crash = ["Export crashes on an empty sheet", "Saving as CSV throws a RangeError."] as const;

test("a repeat points to the first report, and never the other way", async () => {
  const [first, second, third] = await assessed(
    [issue(9, ...crash)],
    [3, 1, 2].map((number) => issue(number, ...crash)),
  );
  expect(first).toMatchObject({ number: 1, similar: [], duplicateOf: null });
  expect(second).toMatchObject({ number: 2, similar: [1], duplicateOf: 1 });
  expect(third).toMatchObject({ number: 3, duplicateOf: 1 });
});

test("a transferred issue is as old as its time says", async () => {
  const moved = { ...issue(9, ...crash), createdAt: "2020-01-01T00:00:00.000Z" };
  const later = { ...issue(2, ...crash), createdAt: "2024-01-01T00:00:00.000Z" };
  expect(await assessed([moved], [later])).toMatchObject([{ duplicateOf: 9 }]);
});

test("an issue in both lists is not its own duplicate, and its label teaches nothing", async () => {
  const history = [issue(1, "Dark theme", "", "feature"), issue(2, "Blank page", "", "bug")];
  const own = issue(3, ...crash, "question");
  expect(await assessed([...history, own], [own])).toEqual(await assessed(history, [{ ...own, labels: [] }]));
  expect(await assessed([own], [own])).toMatchObject([{ similar: [], duplicateOf: null }]);
});

test("the latest issues fill the list when nothing is alike", async () => {
  expect((await assessed(unrelated(1, 12), [issue(13, "")]))[0]?.similar).toEqual([
    12, 11, 10, 9, 8, 7, 6, 5, 4, 3,
  ]);
});

test("a stack trace finds an old report under another title, among many", async () => {
  const trace = "```\nTypeError: rows is not iterable\n    at flushRows (sheet.js:10:2)\n```";
  const history = [
    issue(1, "Cannot save", trace),
    ...unrelated(2, 1500, "```\nTypeError: it is not so\n```"),
  ];
  expect((await assessed(history, [issue(2000, "Blank window", trace)]))[0]?.similar[0]).toBe(1);
});

test("a template does not make issues alike", async () => {
  const template = "### Checks\nI have searched the tracker and read the whole guide for contributors.\n";
  const history = [issue(1, "Slow start", "The splash lingers."), ...unrelated(2, 6, template)];
  expect((await assessed(history, [issue(8, "Splash", template)]))[0]?.similar[0]).toBe(1);
});

test.for([
  ["Export crashes on an empty sheet", "Crash when exporting the empty sheet", 1],
  ["Upgrade to 2.1", "Upgrade to 2.2", null],
  ["Remove the old logger from the billing module", "Remove the old logger from the search module", null],
  ["Slow", "Blank", null],
] as const)("with one body, %j and then %j gives %s", async ([first, second, duplicateOf]) => {
  const body = Array.from({ length: 200 }, (_, at) => `word${at}`).join(" ");
  expect(await assessed([issue(1, first, body)], [issue(2, second, body)])).toMatchObject([{ duplicateOf }]);
});

test("an edited issue is found by its new text only, and only by later issues", () => {
  const index = new SimilarIssues();
  for (const each of [issue(1, "Printer jams"), issue(2, "Printer smokes"), issue(1, "Scanner hums")])
    index.add(entry(each));
  expect(index.search(entry(issue(3, "Scanner hums")))[0]).toMatchObject({
    number: 1,
    similarity: expect.closeTo(1),
  });
  expect(index.search(entry(issue(3, "Jams"))).map(({ similarity }) => similarity)).toEqual([0, 0]);
  expect(index.search(entry(issue(1, "Printer smokes")))).toEqual([]);
});

test("colour codes and the encoding of accents make no difference", () => {
  const first = issue(1, "Café menu is blank", "Error: no menu");
  const second = issue(2, first.title.normalize("NFD"), "\u001b[31mError\u001b[0m: no menu");
  const index = new SimilarIssues();
  index.add(entry(first));
  expect(index.search(entry(second))[0]?.similarity).toBeCloseTo(1, 5);
});

test("an area is guessed where it follows the text, and a label that does not is not", async () => {
  const history = Array.from({ length: 120 }, (_, at) =>
    issue(
      at + 1,
      at % 2 ? `Printer jams on page${at}` : `Sync drops file${at}`,
      "",
      at % 2 ? "printing" : "sync",
      ...(at % 5 < 2 ? ["sponsored"] : []),
    ),
  );
  const [{ areas }] = await assessed(history, [issue(200, "Printer jams on envelopes")]);
  expect(areas.filter(({ confidence }) => confidence >= 0.8).map(({ name }) => name)).toEqual(["printing"]);
});
