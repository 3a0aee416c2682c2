import { sql } from "drizzle-orm";
import { expect } from "vitest";
import { audit } from "#db/console-schema.ts";
import { appendLocked, readFacts, withCaseLocked } from "#lib/cases/log.ts";
import { approve } from "#lib/intake/actions.ts";
import { reportHash } from "#lib/views/decision.ts";
import { test } from "#testing/docket.ts";
import { report } from "#testing/library.ts";
import { actions, approval } from "./actions.ts";

const viewer = { login: "maintainer", id: 7 };

test("people who act at once cause one action", async ({ repo, docket }) => {
  const issue = await repo.openIssue(report);
  await docket.settle();
  const row = await docket.caseOf(issue);
  const before = (await docket.logOf(issue)).length;

  for (const [name, input] of [
    ["approve", {}],
    ["budget", { usd: 5, raisedUsd: 0 }],
    ["cancel", {}],
    ["retry", {}],
    ["cancel", {}],
  ]) {
    const { run } = actions.find((action) => action.name === name);
    const results = await Promise.all(
      ["one", "two", "three", "four"].map((login, id) => run({ docket, row, viewer: { login, id } }, input)),
    );
    expect(results.filter(Boolean), name).toHaveLength(1);
  }

  const logged = (await docket.logOf(issue)).slice(before).map(({ type }) => type);
  expect(logged).toEqual(["approved", "budget-raised", "stopped", "approved", "stopped"]);
  expect(await docket.db.$count(audit)).toBe(logged.length);
});

test("a stale page does not undo a cancel, and a retry keeps the goal", async ({ repo, docket }) => {
  const issue = await repo.openIssue(report);
  await docket.settle();
  const row = await docket.caseOf(issue);
  const facts = () => readFacts(docket.db, row.id);
  const act = (name, input = {}) =>
    actions.find((action) => action.name === name).run({ docket, row, viewer }, input);

  const shown = { reportHash: reportHash(await facts()) };
  await act("cancel");
  expect(await act("approve", shown)).toBe(false);

  await approve(docket, row.id, { by: "maintainer", via: "console", goal: "reproduce" });
  await act("cancel");
  expect(await act("retry", { reportHash: reportHash(await facts()) })).toBe("retried the case");
  expect((await facts()).run.goal).toBe("reproduce");

  await act("cancel");
  expect(await act("approve")).toBe("approved: fix");
  expect((await facts()).run.goal).toBe("fix");
});

test("an approval needs its audit entry, and covers no edit that takes the lock before it", async ({
  repo,
  docket,
}) => {
  const { db } = docket;
  const issue = await repo.openIssue(report);
  await docket.settle();
  const row = await docket.caseOf(issue);
  const shown = { reportHash: reportHash(await docket.factsOf(issue)) };
  const approveAsShown = () => approval.run({ docket, row, viewer }, shown);

  await db.execute(sql`alter table audit add constraint refused check (false)`);
  await expect(approveAsShown()).rejects.toThrow('insert into "audit"');
  await db.execute(sql`alter table audit drop constraint refused`);

  const { approved } = await withCaseLocked(db, row.id, async (tx) => {
    const approved = approveAsShown();
    const isWaiting = sql`datname = current_database() and wait_event_type = 'Lock'`;
    await expect.poll(() => db.$count(sql`pg_stat_activity`, isWaiting), { timeout: 60_000 }).toBe(1);
    const edited = { ...report, author: "reporter", body: "Other words." };
    await appendLocked(tx, row, [{ type: "edited", report: edited, at: new Date().toISOString() }]);
    return { approved };
  });
  expect(await approved).toBe(false);
  expect((await docket.factsOf(issue)).run).toBeUndefined();
});
