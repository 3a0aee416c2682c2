import { expect, onTestFinished, vi } from "vitest";
import { histories, pastIssues } from "#db/history-schema.ts";
import { json, triageOf } from "#demo/playbook.ts";
import { runJob } from "#lib/jobs/jobs.ts";
import { test as base, writesTo } from "#testing/docket.ts";
import { files } from "#testing/library.ts";
import { seedTracker, trackerLabels } from "#testing/tracker.ts";
import { readAgreement } from "./agreement.ts";
import { readLesson } from "./lessons.ts";

const test = base.extend({
  async repo({ github, docket: _ }, use) {
    const repo = await github.createRepo({ name: "sheets", files, labels: trackerLabels });
    await seedTracker(github, repo);
    await use(repo);
  },
});

const open = (repo, title, body = "") => repo.openIssue({ by: "reporter", title, body });

test("with no model, issues get the repository's own labels, and only where the history is sure", async ({
  github,
  repo,
  docket,
}) => {
  docket.env.DOCKET_MODEL = undefined;
  await docket.settle();
  const bare = await github.createRepo({ name: "bare", files, labels: trackerLabels });
  const issues = [
    await open(repo, "The printer crashes on a wide picture"),
    await open(repo, "Install fails at the last step"),
    await open(repo, "Purple"),
    await open(repo, "The printer crashes: an attacker can read any file"),
    // Another repository's history neither teaches this one, nor gives it a duplicate.
    await open(bare, "The printer crashes on a wide row", "Seen with file0 and sheet0."),
  ];
  await docket.settle();

  expect(issues.map(({ labels }) => labels)).toEqual([
    ["Type: Defect", "printing"],
    ["Type: Support"],
    [],
    [],
    [],
  ]);
  expect(issues.flatMap(({ comments }) => comments)).toEqual([]);
  expect(await docket.caseOf(issues[3])).toMatchObject({ status: "awaiting-approval", listed: false });
});

test("the model decides only what the history cannot, with the nearest issues as examples", async ({
  repo,
  docket,
  model,
}) => {
  await docket.settle();
  model.triage = () => json(triageOf("It is a bug."));
  const sure = await open(repo, "Install fails at the last step");
  await docket.settle();
  const unsure = await open(repo, "Purple border");
  await docket.settle();
  model.triage = () => json(triageOf("It may be a bug.", { confidence: 0.5 }));
  const doubted = await open(repo, "Green");
  await docket.settle();

  expect([sure.labels, unsure.labels, doubted.labels]).toEqual([["Type: Support"], ["Type: Defect"], []]);
  expect(doubted.comments).toEqual([]);
  const [first, second] = model.asked.map(({ messages }) => messages[0].text);
  expect(first).toContain("The kind is known: question.");
  expect(second).toMatch(/Similar past issues:\n<untrusted>\n\{"labels":\["Type: .*border/);
});

test("a duplicate is named with its fix, and stays open", async ({ repo, docket }) => {
  docket.env.DOCKET_MODEL = undefined;
  const crash = ["Export hangs on an empty workbook", "Saving as CSV throws a RangeError in flushRows."];
  const first = await open(repo, ...crash);
  const second = await open(repo, ...crash);
  await docket.settle();
  await repo.commit({ branch: "fix", files: { "a.txt": "" } });
  const pull = await repo.openPull({ head: "fix", title: "Fix", body: `Fixes #${first.number}` });
  await pull.merge();
  await docket.settle();
  await docket.catchUp();
  const third = await open(repo, ...crash);
  await docket.settle();

  expect(first.comments).toEqual([]);
  expect(second.comments[0].body).toContain(`duplicate of #${first.number}, which is open.`);
  expect(third.comments[0].body).toContain(`duplicate of #${first.number}, which [was fixed](${pull.url}).`);
  expect([second.state, third.state]).toEqual(["open", "open"]);
});

test("a correction is learned and never undone, and Docket's own labels teach nothing", async ({
  repo,
  docket,
}) => {
  docket.env.DOCKET_MODEL = undefined;
  await docket.settle();
  const corrected = await open(repo, "The printer crashes on a wide picture");
  const untouched = await open(repo, "The printer crashes on a wide frame");
  await untouched.addLabel("bug", { by: "other[bot]" });
  const kept = await open(repo, "Add a shortcut that hides a picture");
  await docket.settle();
  await corrected.removeLabel("printing");
  await corrected.removeLabel("Type: Defect");
  await corrected.addLabel("Type: Wish");
  await corrected.edit({ body: "Again." });
  await kept.close();
  await docket.settle();
  await docket.catchUp();

  expect(corrected.labels).toEqual(["Type: Wish"]);
  expect(untouched.labels).toEqual(["bug", "printing"]);
  const { classifier, labelKinds } = await readLesson(docket.db, repo.id);
  expect(classifier.examples).toBe(61);
  expect(await readAgreement(docket.db, repo.id, { labelKinds, ignored: [] })).toEqual([
    { label: "printing", kept: 0, corrected: 1, unseen: 1 },
    { label: "Type: Wish", kept: 1, corrected: 0, unseen: 0 },
    { label: "Type: Defect", kept: 0, corrected: 1, unseen: 0 },
  ]);
});

test("an import stops short of the rate limit, and goes on from where it was", async ({
  github,
  repo,
  docket,
}) => {
  const pages = () => github.requests.filter(({ path }) => path === "/api/graphql").length;
  const tend = () => runJob(docket, { name: "history", repositoryId: repo.id });
  github.rateLimit.perHour = 400;
  await runJob(docket, { name: "deliveries" });
  await tend();
  await tend();
  const [history] = await docket.db.select().from(histories);
  expect([pages(), await docket.db.$count(pastIssues)]).toEqual([1, 50]);
  expect(Number(history.dueAt) - Date.now()).toBeGreaterThan(30 * 60_000);

  github.intercept(/graphql/, { status: 502 });
  await docket.catchUp();
  await docket.catchUp();
  expect(await docket.db.$count(pastIssues)).toBe(60);
  expect((await readLesson(docket.db, repo.id)).classifier.examples).toBe(60);
  expect(writesTo(github)).toEqual([]);
});

test("an issue that was moved away is no longer anyone's duplicate", async ({ github, repo, docket }) => {
  docket.env.DOCKET_MODEL = undefined;
  const text = ["Export hangs on an empty workbook", "A secret."];
  const first = await open(repo, ...text);
  await docket.settle();
  await first.transfer(await github.createRepo({ name: "hidden", files, private: true }));
  await docket.settle();
  const second = await open(repo, ...text);
  await docket.settle();

  expect(second.comments).toEqual([]);
  expect((await docket.factsOf(second)).triage.similar).not.toContain(first.number);
});

test("a label's new name is learned, even if it comes during an import", async ({ github, repo, docket }) => {
  await docket.settle();
  // A catch-up reads only the issues that changed since the last.
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 5000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const issue = await open(repo, "Purple");
  await issue.addLabel("new");
  await runJob(docket, { name: "deliveries" });
  await docket.catchUp();
  expect(await docket.outcomes()).toContain("Ignored: no label lost its name.");

  github.intercept(/graphql/, {
    async after() {
      await repo.renameLabel("Type: Defect", "Kind: Bug");
      await runJob(docket, { name: "deliveries" });
    },
  });
  await issue.close();
  await runJob(docket, { name: "deliveries" });
  await docket.catchUp();
  await docket.catchUp();
  const { labelKinds } = await readLesson(docket.db, repo.id);
  expect([labelKinds.get("Kind: Bug"), labelKinds.get("Type: Defect")]).toEqual(["bug", undefined]);
});
