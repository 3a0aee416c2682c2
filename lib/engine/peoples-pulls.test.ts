import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { call } from "#demo/playbook.ts";
import { settings, test } from "#testing/docket.ts";
import { editFix, failingTest, files, report, reproduces, submitFix } from "#testing/library.ts";
import { git, goodFix, ownCheck } from "#testing/pulls.ts";

const proofCheck = (repo, pull) => ownCheck(repo, pull.headSha, "Docket proof");

test("a person's pull request is proven with no model, from its merge base, and again on a new head", async ({
  repo,
  docket,
  model,
}) => {
  docket.env.DOCKET_MODEL = undefined;
  const mergeBase = await repo.commit(settings("proveAll: true"));
  await repo.commit({
    branch: "topic",
    files: { ...goodFix, "lib/abs.js": "exports.abs = (n) => n + 0;\n" },
  });
  await repo.commit({ files: { "later.md": "The target has moved on.\n" } });
  const pull = await repo.openPull({ title: "Fix abs", head: "topic" });
  await docket.settle();
  expect(pull.comments).toMatchObject([{ body: expect.stringContaining("### Not fixed") }]);
  expect(proofCheck(repo, pull)).toBe("neutral");

  await repo.commit({ branch: "topic", files: goodFix });
  await docket.settle();
  expect(pull.comments).toMatchObject([{ body: expect.stringContaining("### Proven") }]);
  expect([proofCheck(repo, pull), pull.labels, model.asked]).toEqual(["success", [], []]);
  expect((await docket.factsOf(pull, "prove")).run.head.proof.baseCommit).toBe(mergeBase);
});

test("a fork's code runs only for the head that a maintainer asked about", async ({ repo, docket }) => {
  const fork = await repo.fork({ by: "outsider" });
  const push = (files) => fork.commit({ by: "outsider", branch: "topic", files });
  await push(goodFix);
  const pull = await repo.openPull({ by: "outsider", title: "Fix abs", head: "outsider:topic" });
  await pull.comment("@docket-demo prove", { by: "outsider" });
  await pull.addLabel("docket");
  await pull.comment("@docket-demo prove");
  await sleep(1100);
  await push({ "sneaked.md": "in\n" });
  await docket.settle();
  const answers = pull.comments.filter(({ author }) => author === "docket-demo[bot]").map(({ body }) => body);
  expect(answers).toEqual(
    [/write access/, /cannot push to a fork/, /pushed to after/].map((words) => expect.stringMatching(words)),
  );
  expect(proofCheck(repo, pull)).toBeUndefined();

  await pull.comment("@docket-demo prove");
  await docket.settle();
  expect(proofCheck(repo, pull)).toBe("success");

  await push({ "more.md": "more\n" });
  await docket.settle();
  expect([await docket.statusOf(pull, "prove"), proofCheck(repo, pull)]).toEqual([
    "awaiting-approval",
    "neutral",
  ]);
  expect((await docket.logOf(pull, "prove")).filter(({ type }) => type === "head-proved")).toHaveLength(1);
});

test("an assignment hands a pull request over, with what the author should know", async ({
  repo,
  docket,
  model,
}) => {
  await repo.commit(settings("assignee: docket-user"));
  const issue = await repo.openIssue(report);
  await issue.comment("Keep the signature.");
  const theirs = await repo.commit({ branch: "topic", files: { [failingTest.path]: failingTest.content } });
  const pull = await repo.openPull({ title: "Test abs", body: "Fixes #1", head: "topic" });
  await pull.comment("This needs the fix too.");
  await docket.settle();
  model.author = [editFix, submitFix];
  await pull.assign("docket-user");
  await docket.settle();

  for (const known of [
    "#2, by maintainer",
    "closes #1, which has another open case",
    "Keep the signature.",
    "This needs the fix too.",
  ]) {
    expect(model.heard()).toContain(known);
  }
  expect(git(repo, "rev-parse", `${pull.headSha}^`)).toBe(theirs);
  expect([await docket.statusOf(pull), pull.body, repo.pulls.length]).toEqual([
    "ready-for-review",
    "Fixes #1",
    1,
  ]);

  await pull.unassign("docket-user");
  await docket.settle();
  expect([await docket.statusOf(pull), pull.labels]).toEqual(["cancelled", []]);
});

test("a bisect comment names the commit and its pull request, and nobody", async ({
  repo,
  docket,
  model,
}) => {
  await repo.commit({ files: { "lib/abs.js": goodFix["lib/abs.js"] } });
  await repo.tag("v1.0.0");
  await repo.commit({ branch: "faster", files: { "lib/abs.js": files["lib/abs.js"] } });
  const culprit = await (await repo.openPull({ title: "Faster", head: "faster" })).merge({
    method: "squash",
  });
  await repo.commit({ files: { "later.md": "later\n" } });
  const issue = await repo.openIssue(report);
  await issue.comment("@docket-demo bisect");
  await docket.settle();
  expect(issue.comments.map(({ body }) => body).join()).toContain(
    "needs an issue that Docket has reproduced",
  );

  model.author = reproduces;
  await issue.addLabel("docket:reproduce");
  await docket.settle();
  await issue.comment("@docket-demo bisect");
  await docket.settle();

  expect(await docket.caseOf(issue, "bisect")).toMatchObject({ status: "bisected", lastError: null });
  const { body } = issue.comments.at(-1);
  expect(body).toContain(`[\`${culprit.slice(0, 7)}\`](${repo.url}/commit/${culprit}), in #1.`);
  expect(body).not.toContain("@");
  expect(await docket.sandboxes.list()).toEqual([]);
});

test("a transferred issue keeps its one comment, and needs approval in its new home", async ({
  repo,
  docket,
  model,
  github,
}) => {
  model.author = [call("ask_reporter", { question: "Which number?" })];
  const other = await github.createRepo({ name: "other", files });
  await other.openIssue({ by: "other[bot]", title: "Takes number one" });
  const issue = await repo.openIssue(report);
  await issue.addLabel("docket");
  await docket.settle();
  const moved = await issue.transfer(other);
  await docket.settle();

  expect([await docket.statusOf(issue), await docket.statusOf(moved)]).toEqual([
    "cancelled",
    "awaiting-approval",
  ]);
  expect(moved.comments).toMatchObject([{ body: expect.stringContaining("a maintainer can add") }]);
});
