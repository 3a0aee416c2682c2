import { expect } from "vitest";
import { cases, ledger } from "#db/schema.ts";
import { json, triageOf } from "#demo/playbook.ts";
import { findRepository } from "#lib/cases/repositories.ts";
import { decideProposals, startBacklog } from "#lib/history/proposals.ts";
import { approveProposals } from "#lib/intake/backlog.ts";
import { readBacklog } from "#lib/views/backlog.ts";
import { test as base, settings, writesTo } from "#testing/docket.ts";
import { openQuietly, seedTracker, trackerLabels } from "#testing/tracker.ts";

const crash = {
  title: "The printer crashes on a wide picture",
  body: "It throws a RangeError in flushRows.",
};

const test = base.extend({
  async backlog({ github, docket }, use) {
    const { files } = settings("targetBranch: none\nintake:\n  auto: true");
    const repo = await github.createRepo({ name: "sheets", files, labels: trackerLabels });
    await seedTracker(github, repo);
    const drafts = [
      crash,
      crash,
      { title: "Purple" },
      { title: "Install fails at the last step" },
      { title: "XSS in a cell" },
    ];
    const issues = await openQuietly(github, repo, ...drafts);
    await docket.settle();
    const read = async (shelf = "changes") =>
      readBacklog(docket.db, docket.env, await findRepository(docket.db, repo.id), { shelf });
    async function run(withModel) {
      await startBacklog(docket.db, repo.id, { by: "maintainer", withModel });
      await docket.settle();
    }
    await use({ repo, issues, read, run });
  },
});

test("a dry run writes nothing, and what is applied gives way to people", async ({
  github,
  docket,
  model,
  backlog,
}) => {
  const { repo, issues, read, run } = backlog;
  await run(false);
  const { review } = await read();
  expect(review.proposals.map(({ number, add, triage }) => [number, add, triage.duplicate?.number])).toEqual([
    [64, ["Type: Support"], undefined],
    [62, ["Type: Defect", "printing"], 61],
    [61, ["Type: Defect", "printing"], undefined],
  ]);
  expect(review.counts).toEqual({ changes: 3, work: 1, vulnerabilities: 1, accepted: 0 });
  expect([writesTo(github), model.requests, await docket.db.$count(cases)]).toEqual([[], [], 0]);

  await issues[3].addLabel("bug");
  const twice = [1, 2].map(() => decideProposals(docket.db, repo.id, "accepted"));
  expect((await Promise.all(twice)).sort()).toEqual([0, 3]);
  await docket.settle();
  expect(issues.map(({ labels }) => labels)).toEqual([
    ["Type: Defect", "printing"],
    ["Type: Defect", "printing"],
    [],
    ["bug"],
    [],
  ]);
  expect(issues.map(({ comments }) => comments.length)).toEqual([0, 1, 0, 0, 0]);
  expect(await docket.statusOf(issues[0])).toBe("triaged");

  expect(await approveProposals(docket, repo.id, [61], "maintainer")).toBe(1);
  model.triage = () => json(triageOf("It reads any file.", { vulnerability: true }));
  await docket.settle();
  expect(await docket.factsOf(issues[0])).toMatchObject({ run: { goal: "fix" }, confidential: true });
  expect((await read("work")).review.proposals).toEqual([]);
});

test("the model is asked only where the history is unsure, for less than the estimate", async ({
  docket,
  model,
  backlog,
}) => {
  const { estimate } = await backlog.read();
  model.triage = () => json(triageOf("A wish.", { kind: "feature" }));
  await backlog.run(true);

  const asked = model.asked.map(({ messages }) => /The issue:\n<untrusted>\n(.*)/.exec(messages[0].text)[1]);
  expect(asked).toEqual(["XSS in a cell", "Purple"]);
  expect((await backlog.read()).review.proposals).toContainEqual(
    expect.objectContaining({ number: 63, add: ["Type: Wish"] }),
  );
  await backlog.run(false);
  await backlog.issues[0].edit({ body: "Other words." });
  await docket.settle();
  await docket.catchUp();
  expect((await backlog.read()).review.proposals.map(({ number }) => number)).toEqual([65, 64, 63, 62]);
  expect(await approveProposals(docket, backlog.repo.id, [61], "maintainer")).toBe(0);
  const spent = (await docket.db.select().from(ledger)).reduce((sum, { usd }) => sum + usd, 0);
  expect(estimate).toMatchObject({ open: 5, model: { issues: 5 } });
  expect(spent).toBeGreaterThan(0);
  expect(spent).toBeLessThan(estimate.model.usd);
});

test("once the budget is spent, the rest is triaged from the history", async ({ docket, model, backlog }) => {
  await backlog.repo.commit(settings("budget:\n  perDay: 0"));
  await docket.settle();
  await backlog.run(true);
  expect((await backlog.read()).run).toMatchObject({
    done: 5,
    isOver: true,
    modelStopped: "The budget for this day is spent.",
  });
  expect(model.requests).toEqual([]);
});
