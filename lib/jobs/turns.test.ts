import { eq, sql } from "drizzle-orm";
import { expect, vi } from "vitest";
import { cases } from "#db/schema.ts";
import { acquireLease } from "#lib/cases/lease.ts";
import { setPaused } from "#lib/intake/pause.ts";
import { test, writesTo } from "#testing/docket.ts";
import { report } from "#testing/library.ts";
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
