import { setTimeout as sleep } from "node:timers/promises";
import { expect, vi } from "vitest";
import { cases } from "#db/schema.ts";
import { call, json, purposeOf, triageOf } from "#demo/playbook.ts";
import { advance } from "#lib/engine/advance.ts";
import { settings, test, writesTo } from "#testing/docket.ts";
import { files, report } from "#testing/library.ts";
import { cancel } from "./actions.ts";
import { handleDueDeliveries } from "./deliveries.ts";
import { isServed } from "./repositories.ts";

const asks = [call("ask_reporter", { question: "Which number?" })];
const authorCalls = (model) => model.asked.filter((request) => purposeOf(request) === "author");

test("an outsider's label or command gets one answer and starts nothing", async ({ repo, docket, model }) => {
  const issue = await repo.openIssue({ ...report, labels: ["docket"] });
  await issue.comment("@docket-demo fix", { by: "reporter" });
  await issue.comment("@docket-demo stop", { by: "triager" });
  await docket.settle();

  expect(await docket.statusOf(issue)).toBe("awaiting-approval");
  expect(authorCalls(model)).toEqual([]);
  expect(issue.labels).toEqual(["bug"]);
  const answers = issue.comments.filter(({ body }) => body.includes("write access"));
  expect(answers.map(({ body }) => body.match(/`(\w+)`/)[1])).toEqual(["reporter", "triager"]);
});

test("a bot's text and a quoted command start nothing", async ({ repo, docket, model }) => {
  const issue = await repo.openIssue(report);
  await issue.comment("@docket-demo fix", { by: "other[bot]" });
  await issue.comment("> @docket-demo fix\n\nDo not do that.");
  await issue.addLabel("docket", { by: "other[bot]" });
  await repo.openIssue({ ...report, by: "other[bot]" });
  await docket.settle();

  // Even a refusal is a reply, which another bot could answer for ever.
  expect(issue.comments.filter(({ author }) => author === "docket-demo[bot]")).toHaveLength(1);
  expect(await docket.db.select({ status: cases.status }).from(cases)).toEqual([
    { status: "awaiting-approval" },
  ]);
  expect(model.asked).toHaveLength(1);
});

test("only the listed owners are served", async ({ github, docket }) => {
  const repo = await github.createRepo({ owner: "other-org", name: "library", files });
  await repo.openIssue(report);
  await docket.settle();

  expect(await docket.outcomes()).toContain("Ignored: other-org is not in DOCKET_OWNERS.");
  expect(await docket.db.$count(cases)).toBe(0);
});

test("the App's owner is served after a rename, and not whoever takes the old login", async ({
  github,
  docket,
}) => {
  expect(await isServed(docket, { id: github.accountId("demo-org"), login: "renamed" })).toBe(true);
  expect(await isServed(docket, { id: github.accountId("outsider"), login: "demo-org" })).toBe(false);
});

test("invalid settings are named in a comment and start nothing, until they are mended", async ({
  repo,
  docket,
  model,
}) => {
  model.author = asks;
  await repo.commit(settings("test: npm test\ninstal: npm ci"));
  const issue = await repo.openIssue(report);
  await issue.addLabel("docket");
  await docket.settle();
  expect(issue.comments).toHaveLength(1);
  expect(issue.comments[0].body).toContain('line 2: "instal" is not a setting here; did you mean "install"?');
  expect(model.asked).toEqual([]);

  await repo.commit(settings("test: npm test"));
  await docket.settle();
  expect(await docket.statusOf(issue)).toBe("awaiting-reporter");
  expect(issue.comments).toHaveLength(1);
});

test("invalid settings that ask for a dry run get no comment", async ({ repo, docket, github }) => {
  await repo.commit(settings("dry_run: true"));
  const issue = await repo.openIssue(report);
  await docket.settle();

  expect(await docket.statusOf(issue)).toBe("handed-off");
  expect(writesTo(github)).toEqual([]);
});

test.for([
  ["removing the label", ({ issue }) => issue.removeLabel("docket")],
  ["a stop comment", ({ issue }) => issue.comment("@docket-demo stop")],
  ["closing the issue", ({ issue }) => issue.close()],
  ["Cancel", ({ docket, id }) => cancel(docket, id, { by: "maintainer", via: "console" })],
])("%s ends a running case at once", async ([, stop], { repo, docket, model }) => {
  model.author = [call("bash", { command: "sleep 600", timeoutSeconds: 600 })];
  const issue = await repo.openIssue(report);
  await issue.addLabel("docket");
  await handleDueDeliveries(docket);
  const { id } = await docket.caseOf(issue);
  const worker = (async () => {
    while ((await advance(docket, id)) === "again");
  })();
  await vi.waitUntil(async () => (await docket.caseOf(issue)).work.startedCall, { timeout: 90_000 });

  await stop({ issue, docket, id });
  await handleDueDeliveries(docket);
  expect(await docket.statusOf(issue)).toBe("cancelled");
  expect(await docket.sandboxes.list()).toEqual([]);

  await worker;
  await docket.settle();
  expect(issue.labels).toEqual(["bug"]);
  expect(issue.comments[0].body).toContain("### Stopped");
  expect(authorCalls(model)).toHaveLength(1);
});

test("repeated deliveries change nothing", async ({ repo, docket, github, model }) => {
  model.author = asks;
  const issue = await repo.openIssue(report);
  await issue.addLabel("docket");
  await docket.settle();
  const before = [await docket.logOf(issue), writesTo(github)];

  for (const { guid } of [...github.deliveries]) await github.redeliver(guid);
  await docket.settle();
  expect([await docket.logOf(issue), writesTo(github)]).toEqual(before);
});

test.for([
  [
    "a label and its removal",
    [(issue) => issue.addLabel("docket"), (issue) => issue.removeLabel("docket")],
    "cancelled",
  ],
  [
    "a command and a stop",
    [(issue) => issue.comment("@docket-demo fix"), (issue) => issue.comment("@docket-demo stop")],
    "cancelled",
  ],
  [
    "a label and a stop",
    [(issue) => issue.addLabel("docket"), () => sleep(1100), (issue) => issue.comment("@docket-demo stop")],
    "cancelled",
  ],
  [
    "a stop and a command",
    [(issue) => issue.comment("@docket-demo stop"), (issue) => issue.comment("@docket-demo fix")],
    "awaiting-reporter",
  ],
  [
    "a label, off and on",
    [
      (issue) => issue.addLabel("docket"),
      (issue) => issue.removeLabel("docket"),
      (issue) => issue.addLabel("docket"),
    ],
    "awaiting-reporter",
  ],
])(
  "%s end the same when they arrive backwards",
  async ([, acts, status], { repo, docket, github, model }) => {
    model.author = asks;
    github.holdWebhooks();
    const issue = await repo.openIssue(report);
    for (const act of acts) await act(issue);
    await github.releaseWebhooks((held) => held.toReversed());
    await docket.settle();

    expect(await docket.statusOf(issue)).toBe(status);
  },
);

test("a delivery waits out GitHub's trouble", async ({ repo, docket, github }) => {
  github.intercept(/^GET .*issues\/1$/, { status: 502 });
  github.intercept(/^POST .*comments$/, { status: 403, headers: { "retry-after": "30" } });
  const issue = await repo.openIssue(report);
  await docket.settle();
  expect(issue.comments).toHaveLength(1);

  github.expireTokens();
  await issue.close();
  await docket.settle();
  expect(await docket.statusOf(issue)).toBe("cancelled");
});

test("removing the App ends the repository's cases", async ({ repo, docket, github }) => {
  await github.createRepo({ name: "keeps-the-installation", files });
  const issue = await repo.openIssue(report);
  await docket.settle();
  await repo.uninstall();
  await docket.settle();

  expect(await docket.caseOf(issue)).toMatchObject({ status: "cancelled", dueAt: null });
});

test("a report leaves the board when it is edited into a vulnerability, or moved away", async ({
  repo,
  docket,
  model,
  github,
}) => {
  model.triage = ({ messages }) =>
    json(triageOf("A request.", { kind: "feature", vulnerability: messages[0].text.includes("exploit") }));
  const [edited, moved] = [await repo.openIssue(report), await repo.openIssue(report)];
  const listed = async () => [(await docket.caseOf(edited)).listed, (await docket.caseOf(moved)).listed];
  await docket.settle();
  expect(await listed()).toEqual([true, true]);

  await edited.edit({ body: "Here is an exploit." });
  await moved.transfer(await github.createRepo({ owner: "other-org", name: "hidden", private: true, files }));
  await docket.settle();
  expect(await listed()).toEqual([false, false]);
});
