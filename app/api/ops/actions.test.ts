import { expect } from "vitest";
import { readFacts } from "#lib/cases/log.ts";
import { approve } from "#lib/intake/actions.ts";
import { reportHash } from "#lib/views/decision.ts";
import { test } from "#testing/docket.ts";
import { report } from "#testing/library.ts";
import { actions } from "./actions.ts";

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
      ["one", "two", "three", "four"].map((by) => run({ docket, row, by }, input)),
    );
    expect(results.filter(Boolean), name).toHaveLength(1);
  }

  const logged = (await docket.logOf(issue)).slice(before).map(({ type }) => type);
  expect(logged).toEqual(["approved", "budget-raised", "stopped", "approved", "stopped"]);
});

test("a stale page does not undo a cancel, and a retry keeps the goal", async ({ repo, docket }) => {
  const issue = await repo.openIssue(report);
  await docket.settle();
  const row = await docket.caseOf(issue);
  const facts = () => readFacts(docket.db, row.id);
  const act = (name, input = {}) =>
    actions.find((action) => action.name === name).run({ docket, row, by: "maintainer" }, input);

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
