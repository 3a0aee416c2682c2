import { eq, sql } from "drizzle-orm";
import { expect } from "vitest";
import { cases, ledger } from "#db/schema.ts";
import { addEntries } from "#lib/author/transcript.ts";
import { hashOf } from "#lib/cases/holds.ts";
import { append } from "#lib/cases/log.ts";
import { chargeSandbox, reserve, settle } from "#lib/costs/ledger.ts";
import { rebuildSpending } from "#lib/costs/spending.ts";
import { test } from "#testing/docket.ts";
import { happened, seedCase, seedRepository } from "#testing/rows.ts";
import { toCsv } from "./csv.ts";
import { readInbox } from "./inbox.ts";
import { readNews } from "./news.ts";
import { readOutcomes } from "./outcomes.ts";
import { readPublicCase } from "./public-case.ts";
import { readSpending, spendingCsv } from "./spending.ts";

const { triaged, approved, handedOff, proved, ticketHeld } = happened;
const budget = { perCase: 100, perDay: 100, perMonth: 100 };

test("the costs agree with the ledger, and hold only the viewer's repositories", async ({
  database: { db },
}) => {
  const caseId = await seedCase(db, 1, triaged, approved, ...proved({ verdict: "proven" }));
  const [mine, other] = [await seedRepository(db), await seedRepository(db, { id: 2, name: "other" })];
  // The proof of a person's pull request is no fix of Docket's.
  await db.insert(cases).values({ repositoryId: 1, subject: 2, track: "prove", provenAt: new Date() });
  async function spend(account, purpose, model, actual) {
    const id = await reserve(db, { budget, extraUsd: 0, ...account }, { purpose, model, usd: 9 });
    await settle(db, id, { estimated: false, ...actual });
  }
  const author = { usd: 2, inputTokens: 100, cacheReadTokens: 750, cacheWriteTokens: 150 };
  await Promise.all([
    spend({ repositoryId: 1, caseId }, "author", "large", author),
    spend({ repositoryId: 1, caseId }, "author", "large", author),
    spend({ repositoryId: 1 }, "triage", "=small", { usd: 0.5 }),
    spend({ repositoryId: other.id }, "triage", "theirs", { usd: 30 }),
    chargeSandbox(db, { repositoryId: 1, caseId }, 2, 0.125),
  ]);

  const spending = await readSpending(db, [mine], {});
  expect(spending).toMatchObject({
    usd: 4.75,
    estimated: false,
    calls: 3,
    cacheShare: 0.75,
    usdPerProvenFix: 4.75,
    byRepository: [{ name: "demo-org/library", usd: 4.75 }],
    byModel: [{ name: "large", usd: 4 }, { name: "=small" }],
    byPurpose: [{ name: "author" }, { name: "triage" }, { name: "sandbox", usd: 0.25 }],
  });
  expect(await spendingCsv(db, [mine], {})).toContain(",demo-org/library,triage,'=small,1,0,0,0,0,0.5,0\r\n");
  await rebuildSpending(db);
  expect((await readSpending(db, [mine], {})).byPurpose).toEqual(spending.byPurpose);

  await db
    .update(ledger)
    .set({ createdAt: sql`now() - interval '10 days'` })
    .where(eq(ledger.purpose, "author"));
  await rebuildSpending(db);
  expect(await readSpending(db, [mine], { days: 7 })).toMatchObject({ usd: 0.75, cacheShare: null });
  expect((await readSpending(db, [mine], {})).byDay.flatMap(({ usd }) => usd || [])).toEqual([4, 0.75]);
});

test.for([
  ["=1+1", "'=1+1"],
  ["@cf/model", "'@cf/model"],
  ["-repo/name", "'-repo/name"],
  [" +1", `"' +1"`],
  ["a;=1", `"a;'=1"`],
  ['a,"b"\n=c', `"a,""b""\n'=c"`],
  ["gpt-6-luna", "gpt-6-luna"],
])("the cell %j stays text in a spreadsheet", ([cell, written]) => {
  expect(toCsv([cell], { name: (row) => row, usd: () => -1 })).toBe(`\uFEFFname,usd\r\n${written},-1\r\n`);
});

test("outcomes count each stage that a report ever reached, with its median time", async ({
  database: { db },
}) => {
  const fixed = [triaged, approved, ...proved({ verdict: "proven" })];
  await seedCase(db, 1, ...fixed, { type: "pull-closed", merged: true });
  await seedCase(db, 2, ...fixed, ...proved({ verdict: "not-fixed" }));
  await seedCase(db, 3, triaged, approved, ...proved({ verdict: "reproduced" }));
  await seedCase(db, 4, triaged);
  await seedCase(db, 5, ...fixed);
  const agoInHours = sql`(array[1, 3, 8, 1, 24 * 40])[${cases.subject}]`;
  await db.update(cases).set({ createdAt: sql`${cases.createdAt} - ${agoInHours} * interval '1 hour'` });

  const { stages } = await readOutcomes(db, [await seedRepository(db)], {});

  expect(
    stages.map(({ name, cases, medianSeconds }) => [name, cases, Math.round(medianSeconds / 60) / 60]),
  ).toEqual([
    ["reported", 4, 0],
    ["approved", 3, 3],
    ["reproduced", 3, 3],
    ["proven", 2, 2],
    ["merged", 1, 1],
  ]);
});

test("a flood of reports buries nothing, and a ticket waits in the inbox while its author works on", async ({
  database: { db },
}) => {
  await seedCase(db, 1, triaged, approved, ticketHeld);
  await seedCase(db, 2, triaged, approved, handedOff);
  await seedCase(db, 3, triaged, approved);
  for (let subject = 4; subject < 25; subject++) await seedCase(db, subject, triaged);

  expect(await readInbox(db, [await seedRepository(db)], {})).toMatchObject([
    {
      need: "ticket",
      cases: [
        {
          number: 1,
          group: "working",
          holds: [
            {
              fields: [
                ["input.title", "A ticket"],
                ["input.ids", "[1,2]"],
                ["input.blocks.0.text", "Deep"],
              ],
            },
          ],
        },
      ],
    },
    { need: "hand-off", cases: [{ decision: { handOff: { detail: "It needs a design." } } }] },
    { need: "approval", total: 21, hasMore: true },
  ]);
  expect(await readInbox(db, [], {})).toEqual([]);
});

test("the public page has a proof's commands only once the screen has cleared them", async ({
  database: { db },
}) => {
  const repeat = "node test/named-by-the-model.js";
  const proof = {
    verdict: "reproduced",
    repeat,
    runs: [{ command: `${repeat} test/named-later.js` }, { command: repeat, failed: 1 }],
    notes: ["named in a note"],
  };
  const id = await seedCase(
    db,
    1,
    triaged,
    approved,
    { type: "budget-raised", usd: 777, by: "maintainer" },
    ...proved(proof),
  );
  const page = () => readPublicCase(db, `${id}`);

  expect((await page()).proof).toMatchObject({ verdict: "reproduced", runs: [{}, { failed: 1 }] });
  expect(JSON.stringify(await page())).not.toMatch(/named|budget/);
  await append(db, id, () => [{ type: "screened", hashes: [hashOf(repeat)], warnings: [] }]);
  expect((await page()).proof).toMatchObject({ repeat, runs: [{ command: "" }, { command: repeat }] });
});

test("a push does not make the model's variables public", async ({ database: { db } }) => {
  const repeat = "TERM=chosen npx tape test/a.js";
  const [sealed, proof] = proved({ verdict: "proven", repeat, runs: [{ command: "TERM=chosen npx tape" }] });
  const withVariable = { ...sealed, candidate: { ...sealed.candidate, env: { TERM: "chosen" } } };
  const pushed = { type: "pushed", candidateId: 1, commit: "abc", branch: "docket-issue-1" };
  const id = await seedCase(db, 1, triaged, approved, withVariable, proof, pushed);
  const page = () => readPublicCase(db, `${id}`);

  expect(JSON.stringify(await page())).not.toContain("chosen");
  await append(db, id, () => [{ type: "screened", hashes: [hashOf(repeat)], warnings: [] }]);
  expect((await page()).proof).toMatchObject({ repeat, runs: [{ command: "TERM=chosen npx tape" }] });
});

test("news from any cursor is exactly what came after it", async ({ database: { db } }) => {
  const caseId = await seedCase(db, 1, triaged);
  const said = (count) =>
    Array.from({ length: count }, () => ({ message: { role: "user", content: "Go on." } }));
  await addEntries(db, { caseId, runId: 1 }, said(250));
  await append(db, caseId, () => Array(250).fill({ type: "reminded" }));
  await addEntries(db, { caseId, runId: 1 }, said(2));
  async function after(cursor) {
    const news = await readNews(db, caseId, cursor);
    return news.length ? [...news, ...(await after(news.at(-1).cursor))] : [];
  }

  const all = await after("0-0");
  expect(all.map(({ kind }) => kind[0]).join("")).toBe(`ee${"m".repeat(250)}${"e".repeat(250)}mm`);
  for (const place of [0, 1, 100, 251, 252, 451, 503])
    expect(await after(all[place].cursor)).toEqual(all.slice(place + 1));
});
