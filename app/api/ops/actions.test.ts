import { expect } from "vitest";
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
