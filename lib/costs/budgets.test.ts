import { expect } from "vitest";
import { ledger } from "#db/schema.ts";
import { call } from "#demo/playbook.ts";
import { readEnv } from "#lib/config/env.ts";
import { settings, test } from "#testing/docket.ts";
import { fixes, report } from "#testing/library.ts";
import { seedCase } from "#testing/rows.ts";
import { reserve, spent } from "./ledger.ts";
import { priceOf } from "./prices.ts";

const million = { inputTokens: 1e6, cacheReadTokens: 1e6, cacheWriteTokens: 0, outputTokens: 1e6 };

test("a listed model pays its price under either spelling, and an unknown one the fallback", () => {
  const price = (model, variables = {}) => priceOf(readEnv(variables), model, million);
  expect(price("anthropic/claude-sonnet-5.5")).toEqual({ usd: expect.closeTo(12.1), estimated: false });
  expect(price("anthropic/claude-sonnet-5-5")).toEqual(price("anthropic/claude-sonnet-5.5"));
  expect(price("local/unheard-of")).toEqual({ usd: 70, estimated: true });
  expect(
    price("unheard-of", { DOCKET_FALLBACK_INPUT_PRICE: "1", DOCKET_FALLBACK_OUTPUT_PRICE: "2" }).usd,
  ).toBe(4);
});

test.for([
  ["day", { perCase: 9, perDay: 3.5, perMonth: 9 }],
  ["month", { perCase: 9, perDay: 9, perMonth: 3.5 }],
])("parallel cases cannot overrun the %s's budget", async ([scope, budget], { database: { db } }) => {
  const ids = [];
  for (let subject = 1; subject <= 8; subject++) ids.push(await seedCase(db, subject));
  const results = await Promise.allSettled(
    ids.map((caseId) =>
      reserve(
        db,
        { repositoryId: 1, caseId, budget, extraUsd: 0 },
        { purpose: "author", model: "m", usd: 1 },
      ),
    ),
  );
  expect(results.flatMap(({ reason }) => reason?.scope ?? [])).toEqual(Array(5).fill(scope));
  expect(await spent(db)).toBe(3);
});

test("a spent budget pauses the case, and a maintainer can raise it and go on", async ({
  repo,
  docket,
  model,
}) => {
  await repo.commit(settings("budget: { perCase: 0.1 }"));
  model.author = [call("decline", { reason: "Enough." })];
  const issue = await repo.openIssue(report);
  await issue.addLabel("docket");
  await docket.settle();
  expect(await docket.statusOf(issue)).toBe("budget-spent");
  expect(model.asked).toHaveLength(1);

  await issue.comment("@docket-demo budget 1");
  await docket.settle();
  expect(await docket.statusOf(issue)).toBe("skipped");
});

test("an author whose budget runs low is told, can still submit, and every call is in the ledger", async ({
  repo,
  docket,
  model,
}) => {
  await repo.commit(settings("budget: { perCase: 0.25 }"));
  model.author = fixes;
  const issue = await repo.openIssue(report);
  await issue.addLabel("docket");
  await docket.settle();

  expect(model.heard()).toContain("The budget is nearly spent");
  expect(repo.pulls).toHaveLength(1);
  const rows = await docket.db.select().from(ledger).orderBy(ledger.id);
  const calls = rows.filter(({ purpose }) => purpose !== "sandbox" && purpose !== "screen");
  expect(calls.map(({ purpose }) => purpose)).toEqual(["triage", "author", "author", "author", "comparison"]);
  expect(calls[2].cacheReadTokens).toBeGreaterThan(calls[2].inputTokens);
  expect(calls.filter(({ usd, estimated }) => usd <= 0 || estimated)).toEqual([]);
  expect(rows.length).toBeGreaterThan(calls.length);
  expect(await spent(docket.db)).toBeLessThan(0.25);
});
