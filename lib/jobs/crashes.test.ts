import { setTimeout as sleep } from "node:timers/promises";
import { isNotNull, sql } from "drizzle-orm";
import { expect, onTestFinished, vi } from "vitest";
import { cases, deliveries } from "#db/schema.ts";
import { call, json, triageOf } from "#demo/playbook.ts";
import { test } from "#testing/docket.ts";
import { editFix, report, submitFix, writeFailingTest } from "#testing/library.ts";
import { buildWorker } from "#testing/workers.ts";
import { reconcile } from "./jobs.ts";

const patiently = { timeout: 280_000, interval: 50 };
const slow = { timeout: 300_000 };

/** Calls `strike` the first time that each named point is passed. */
function onceEach(strike) {
  const passed = new Set();
  const at = async (point) => {
    if (passed.has(point)) return;
    passed.add(point);
    await strike();
  };
  return Object.assign(at, { passed });
}

function scriptWithPoints(model, at, turns) {
  const after = (point, reply) => () => at(point).then(() => reply);
  model.triage = after("triage", json(triageOf("A bug.")));
  model.comparison = after("comparison", json({ reason: "It matches.", matches: true }));
  model.author = turns.map((turn, index) => after(`turn ${index}`, turn));
}

async function expectOneOfEverything({ repo, docket }, issue) {
  const [pull, ...others] = repo.pulls;
  expect(others).toEqual([]);
  const markers = ({ comments }) => comments.map(({ body }) => body.match(/<!-- docket:([a-z]+)/)[1]);
  expect([markers(issue), markers(pull)]).toEqual([["progress", "try"], ["progress"]]);
  const { run } = await docket.factsOf(issue);
  expect(run.published).toMatchObject({
    commit: pull.headSha,
    paths: ["lib/abs.js", "test/negative.test.js"],
  });
  await reconcile(docket);
  expect(await docket.sandboxes.list()).toEqual([]);
}

const isDone = (docket, issue) => async () => {
  const row = await docket.caseOf(issue);
  return (
    row?.status === "ready-for-review" && row.leaseHolder === null && !(row.dueAt && row.dueAt < new Date())
  );
};

test(
  "a worker that is killed at every step still opens one pull request",
  slow,
  async ({ repo, docket, model, github, variables, directory }) => {
    const startWorker = await buildWorker(directory);
    const start = () => startWorker(variables);
    let worker = start();
    onTestFinished(() => worker.kill());
    const at = onceEach(async () => {
      await worker.kill();
      // As if the 30 seconds of the dead worker's claims had passed.
      await docket.db.update(cases).set({ leaseUntil: sql`now()` }).where(isNotNull(cases.leaseUntil));
      await docket.db.update(deliveries).set({ dueAt: sql`now()` }).where(isNotNull(deliveries.dueAt));
      worker = start();
    });

    scriptWithPoints(model, at, [
      writeFailingTest,
      call("bash", { command: "touch half-done; sleep 600" }),
      editFix,
      submitFix,
    ]);
    const writes = [
      "issues/1/labels",
      "issues/1/comments",
      "git/commits",
      "git/refs",
      "pulls",
      "issues/2/comments",
    ];
    for (const request of ["GET .*/permission", ...writes.map((path) => `POST .*/${path}`)]) {
      github.intercept(new RegExp(`^${request}$`), { after: () => at(request), drop: true });
    }
    const issue = await repo.openIssue(report);
    await issue.addLabel("docket");

    const work = async () => (await docket.caseOf(issue))?.work;
    await vi.waitUntil(async () => (await work())?.startedCall, patiently);
    await sleep(300);
    await at("command");
    await vi.waitUntil(async () => (await work())?.sandboxes?.proving, patiently);
    await at("proof");
    await vi.waitUntil(isDone(docket, issue), patiently);

    expect(at.passed.size).toBe(15);
    expect(model.heard()).toContain("The command was interrupted and was not run again.");
    await expectOneOfEverything({ repo, docket }, issue);
  },
);

test(
  "sandboxes that are deleted at every step still give one pull request",
  slow,
  async ({ repo, docket, model }) => {
    const { sandboxes } = docket;
    const at = onceEach(async () => {
      for (const name of await sandboxes.list()) await sandboxes.destroy(name);
    });
    scriptWithPoints(model, at, [writeFailingTest, editFix, submitFix]);
    const issue = await repo.openIssue(report);
    await issue.addLabel("docket");

    const settled = docket.settle();
    const isProving = async () => (await sandboxes.list()).some((name) => /proof.*before/.test(name));
    await vi.waitUntil(isProving, { ...patiently, interval: 10 });
    await at("proof");
    await settled;

    expect(at.passed.size).toBe(6);
    await expectOneOfEverything({ repo, docket }, issue);
  },
);

test("the reconcile destroys a sandbox that no case is using", async ({ docket }) => {
  await docket.sandboxes.create("case-7-0000-author");
  await reconcile(docket);
  expect(await docket.sandboxes.list()).toEqual([]);
});
