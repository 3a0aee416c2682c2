import { eq, gt, sql } from "drizzle-orm";
import { expect, vi } from "vitest";
import { cases } from "#db/schema.ts";
import { cancelCase } from "#lib/cases/cancel.ts";
import { acquireLease } from "#lib/cases/lease.ts";
import { ownerOf } from "#lib/cases/sandboxes.ts";
import { setPaused } from "#lib/intake/pause.ts";
import { test, writesTo } from "#testing/docket.ts";
import { files, report } from "#testing/library.ts";
import { dueJobs, runJob } from "./jobs.ts";

const deliveries = { name: "deliveries" };

test("a repository whose requests hang holds up no other's deliveries", async ({ github, repo, docket }) => {
  const other = await github.createRepo({ name: "other" });
  const hang = Promise.withResolvers();
  const trap = github.intercept(/library\/issues\/1$/, { before: () => hang.promise });
  await repo.openIssue(report);
  const handling = runJob(docket, deliveries);
  await vi.waitUntil(() => trap.fired, { timeout: 60_000 });

  await other.openIssue(report);
  await vi.waitUntil(() => docket.db.$count(cases, eq(cases.repositoryId, other.id)), { timeout: 15_000 });
  expect(await docket.db.$count(cases)).toBe(1);
  hang.resolve();
  await handling;
  expect(await docket.db.$count(cases)).toBe(2);
});

test("a busy repository leaves the next worker to one that has none", async ({ github, repo, docket }) => {
  const other = await github.createRepo({ name: "other" });
  for (const each of [repo, repo, repo, other]) {
    await each.openIssue(report);
    await runJob(docket, deliveries);
  }
  await docket.db.update(cases).set({ dueAt: sql`${cases.dueAt} - interval '1 minute'` });
  const [first, others, second] = await dueJobs(docket);
  expect([first, others, second].map(({ caseId }) => caseId)).toEqual([1, 4, 2]);

  const lease = await acquireLease(docket.db, first.caseId, async () => {});
  expect(await runJob(docket, second)).toBe("busy");
  expect(await runJob(docket, others)).toBe("later");
  expect(await runJob(docket, second)).toBe("later");
  await lease.release({ seenEventId: 0, dueInMs: null });
});

test("with one worker, repositories take turns", async ({ github, repo, docket }) => {
  const other = await github.createRepo({ name: "other" });
  for (const each of [repo, repo, repo, other, other]) {
    await each.openIssue(report);
    await runJob(docket, deliveries);
  }
  await docket.db.update(cases).set({ dueAt: sql`${cases.dueAt} - interval '1 minute'` });

  // The other repository's cases have lost their wake-ups.
  const [queue, served] = [[1, 2, 3], []];
  docket.wake = async ({ caseId }) => void (queue.includes(caseId) || queue.push(caseId));
  for (let caseId = queue.shift(); caseId; caseId = queue.shift()) {
    if ((await runJob(docket, { name: "advance", caseId })) === "busy") queue.push(caseId);
    else served.push(caseId <= 3 ? "library" : "other");
  }
  expect(served).toEqual(["library", "other", "library", "other", "library"]);
});

test("a case opens no sandbox while others keep theirs with no worker", async ({
  github,
  repo,
  docket,
  model,
}) => {
  docket.env.DOCKET_CONCURRENCY = 1;
  const repos = [repo, repo];
  for (const name of ["second", "third"]) repos.push(await github.createRepo({ name, files }));
  const issues = [];
  for (const each of repos) {
    issues.push(await each.openIssue(report));
    await runJob(docket, deliveries);
  }
  await docket.settle();
  for (const issue of issues) await issue.addLabel("docket");
  await runJob(docket, deliveries);
  /** Gives each its turn, with no other waiting for one, and says which then have sandboxes. */
  async function holdersAfter(...advanced) {
    for (const caseId of advanced) {
      await docket.db.update(cases).set({ dueAt: null });
      await runJob(docket, { name: "advance", caseId });
    }
    return [...new Set((await docket.sandboxes.list()).map(ownerOf))];
  }

  model.author = () => ({ status: 503 });
  expect(await holdersAfter(1, 2, 3, 4)).toEqual([1, 3]);
  expect(await docket.db.$count(cases, gt(cases.dueAt, sql`now()`))).toBe(1);

  await cancelCase(docket.db, 1, { by: "maintainer", via: "console", at: new Date().toISOString() });
  expect(await holdersAfter(1, 2, 4)).toEqual([2, 3]);
});

test("a paused repository sends nothing, and catches up when it is resumed", async ({
  github,
  repo,
  docket,
  model,
}) => {
  await docket.settle();
  await setPaused(docket.db, repo.id, "maintainer");
  const issue = await repo.openIssue(report);
  await docket.settle();
  expect([writesTo(github), model.requests]).toEqual([[], []]);

  await setPaused(docket.db, repo.id, null);
  await docket.settle();
  expect(issue.labels).toEqual(["bug"]);
});
