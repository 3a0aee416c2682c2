import { expect, vi } from "vitest";
import { call, json, purposeOf, triageOf } from "#demo/playbook.ts";
import { settings, test } from "#testing/docket.ts";
import { report } from "#testing/library.ts";
import { openQuietly } from "#testing/tracker.ts";

const on = () => settings("intake:\n  auto: true");
const declines = [call("decline", { reason: "It needs a decision." })];
const authorCalls = (model) => model.asked.filter((request) => purposeOf(request) === "author");

/** Each issue is triaged as the word in its title says. */
const byTitle = (answers) => (request) => {
  const title = /The issue:\n<untrusted>\n(\w+)/.exec(request.messages[0].text)[1];
  return json(triageOf("A summary.", answers[title]));
};

test("a clear, small bug goes to the author once, and its label comes off when the author declines", async ({
  repo,
  docket,
  model,
}) => {
  await repo.commit(on());
  const issue = await repo.openIssue(report);
  let labelsAtWork;
  model.author = [
    () => {
      labelsAtWork = issue.labels;
      return declines[0];
    },
  ];
  await docket.settle();

  expect(labelsAtWork).toEqual(["bug", "docket"]);
  expect(issue.labels).toEqual(["bug", "docket:skipped"]);
  expect(authorCalls(model)).toHaveLength(1);
  expect(model.heard()).toContain("No maintainer has read this report.");
});

test("everything else gets one reply or none, and starts nothing", async ({ repo, docket, model }) => {
  await repo.commit(on());
  const answers = {
    spam: { kind: "spam" },
    feature: { kind: "feature" },
    question: { kind: "question" },
    large: { size: "large" },
    medium: { size: "medium" },
    unsure: { confidence: 0.6 },
    vulnerable: { vulnerability: true },
    broken: { kind: "nonsense" },
    maintainers: {},
  };
  model.triage = byTitle(answers);
  const issues = [];
  for (const title of Object.keys(answers))
    issues.push(await repo.openIssue({ title, by: title === "maintainers" ? "maintainer" : "reporter" }));
  await docket.settle();

  const said = ({ title, comments }) => [
    title,
    comments.map(({ body }) => /Thank you [^.]*|Next/.exec(body)[0]),
  ];
  expect(Object.fromEntries(issues.map(said))).toEqual({
    spam: [],
    feature: ["Thank you for the idea"],
    question: ["Thank you for asking"],
    large: ["Thank you for the report"],
    medium: ["Next"],
    unsure: [],
    vulnerable: [],
    broken: [],
    maintainers: ["Next"],
  });
  expect(authorCalls(model)).toEqual([]);
  expect((await docket.factsOf(issues[7])).triage).toBe("failed");
});

test("an unclear report gets questions, and is triaged again when the reporter answers", async ({
  repo,
  docket,
  model,
}) => {
  await repo.commit(on());
  model.author = declines;
  model.triage = ({ messages }) =>
    json(
      triageOf("It is wrong.", {
        questions: messages[0].text.includes("With -1.") ? [] : ["Which number, @all?"],
      }),
    );
  const issue = await repo.openIssue(report);
  await docket.settle();
  await issue.comment("With -2.", { by: "passer-by" });
  await docket.settle();
  expect(issue.comments[0].body).toContain("- Which number, `@all?`");
  expect(issue.labels).toEqual(["bug", "docket:awaiting-reporter"]);
  expect(await docket.statusOf(issue)).toBe("awaiting-reporter");

  await issue.comment("@docket-demo With -1.", { by: "reporter" });
  await docket.settle();
  expect(model.heard()).toContain("With -1.");
  expect(issue.labels).toEqual(["bug", "docket:skipped"]);
});

test("the daily limits hold for issues that arrive together", async ({ repo, docket, model }) => {
  // It keeps the runs from needing a sandbox.
  await repo.commit(
    settings("targetBranch: none\nintake:\n  auto: true\n  perDay: 2\n  perReporterPerDay: 1"),
  );
  const intakes = async (...reporters) => {
    const issues = [];
    for (const by of reporters) issues.push(await repo.openIssue({ by, title: `word${repo.issues.length}` }));
    await docket.settle();
    return (await Promise.all(issues.map(async (issue) => (await docket.factsOf(issue)).intake))).sort();
  };
  expect(await intakes("one", "one", "one")).toEqual(["full", "full", "work"]);
  expect(await intakes("two", "three", "four")).toEqual(["full", "full", "work"]);
  expect(authorCalls(model)).toEqual([]);
});

test("the settings can take in maintainers' and larger reports, and only reproduce them", async ({
  repo,
  docket,
  model,
}) => {
  const intake = "intake: { auto: true, maintainers: true, goal: reproduce, maxSize: medium }";
  await repo.commit(settings(`targetBranch: none\n${intake}`));
  const answers = { medium: { size: "medium" }, large: { size: "large" }, task: { kind: "task" } };
  model.triage = byTitle(answers);
  const issues = [];
  for (const title of Object.keys(answers)) issues.push(await repo.openIssue({ title, by: "maintainer" }));
  await docket.settle();

  const facts = await Promise.all(issues.map((issue) => docket.factsOf(issue)));
  expect(facts.map(({ intake, run }) => [intake, run?.goal])).toEqual([
    ["work", "reproduce"],
    ["reply", undefined],
    [undefined, undefined],
  ]);
});

test("with the setting, the triage role may ask for a reproduction and for nothing else", async ({
  repo,
  docket,
}) => {
  const issues = [await repo.openIssue(report), await repo.openIssue(report), await repo.openIssue(report)];
  await issues[0].addLabel("docket:reproduce", { by: "triager" });
  await docket.settle();
  expect((await docket.factsOf(issues[0])).run).toBeUndefined();

  await repo.commit(settings("targetBranch: none\nintake:\n  triageRole: true"));
  await issues[0].addLabel("docket:reproduce", { by: "triager" });
  await issues[1].comment("@docket-demo reproduce TZ=UTC", { by: "triager" });
  await issues[2].addLabel("docket", { by: "triager" });
  await issues[2].comment("@docket-demo reproduce", { by: "reporter" });
  await docket.settle();
  const runs = await Promise.all(issues.map(async (issue) => (await docket.factsOf(issue)).run));
  expect(runs.map((run) => run?.goal)).toEqual(["reproduce", "reproduce", undefined]);
  expect(runs[1].env).toEqual({});
});

test("a stranger cannot start or pay for work by editing, or by calling Docket to an old issue", async ({
  github,
  repo,
  docket,
  model,
}) => {
  await repo.commit(on());
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - 3_600_000 });
  const [old] = await openQuietly(github, repo, report).finally(() => vi.useRealTimers());
  await old.comment("@docket-demo fix", { by: "outsider" });
  await docket.settle();
  expect([model.asked, old.labels]).toEqual([[], []]);

  model.triage = byTitle({ spam: { kind: "spam" } });
  const issue = await repo.openIssue({ by: "reporter", title: "spam" });
  await docket.settle();
  await issue.close();
  for (const title of ["one", "two", "three", "four"]) {
    await issue.edit({ title });
    await docket.settle();
  }
  expect(model.asked.map(purposeOf)).toEqual(["triage", "triage", "triage"]);
  expect(await docket.caseOf(issue)).toMatchObject({ goal: null, listed: false });
});
