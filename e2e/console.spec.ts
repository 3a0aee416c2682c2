import { readFileSync } from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import type { Reply } from "#demo/model/server.ts";
import { call } from "#demo/playbook.ts";
import { dollars } from "#lib/views/figures.ts";
import { fixes } from "#testing/library.ts";
import { commentsOn, region, rowOf, test, toast } from "./fixtures.ts";

test("a maintainer follows the transcript, messages the author and cancels", async ({
  maintainer,
  createRepo,
  report,
  reaches,
}) => {
  const [first, second] = [Promise.withResolvers<Reply>(), Promise.withResolvers<Reply>()];
  const repo = await createRepo();
  const author = [first.promise, second.promise];
  const issue = await report(repo, { title: "A case to follow", label: "docket", author });
  const { id } = await reaches(repo, issue, "fixing");
  await maintainer.goto(`/console/cases/${id}`);
  const transcript = region(maintainer, "Transcript");
  await expect(transcript.getByRole("blockquote")).toContainText("Untrusted textA case to follow");

  await maintainer.getByLabel("Message the author").fill("Leave the README alone.");
  await maintainer.getByRole("button", { name: "Send" }).click();
  await expect(region(maintainer, "Timeline")).toContainText("maintainer wrote");
  first.resolve(call("bash", { command: "echo $((6 * 7))" }));
  await expect(transcript.getByRole("listitem").last()).toContainText("Leave the README alone.");
  await expect(transcript.getByText("42")).toBeHidden();
  await transcript.locator("summary", { hasText: "bash" }).click();
  await expect(transcript.getByText("42")).toBeVisible();

  await maintainer.getByRole("button", { name: "Cancel case" }).click();
  await expect(maintainer.locator("[data-status]")).toHaveText("Cancelled");
  second.resolve({ text: "Too late." });
  await expect.poll(commentsOn(issue)).toEqual([expect.stringContaining("a maintainer cancelled the case")]);
  await expect.poll(() => issue.labels).toEqual([]);
});

test("a spent budget is raised, and a doubted candidate is read and published", async ({
  maintainer,
  createRepo,
  report,
  reaches,
}) => {
  // At the fallback price, this is enough for triage and not for the author.
  const repo = await createRepo({ settings: "budget:\n  perCase: 0.4" });
  const doubt = "The test is about another number.";
  const issue = await report(repo, { title: "A doubted fix", label: "docket", author: fixes, doubt });
  const { id } = await reaches(repo, issue, "budget-spent");
  const post = (action: string, data: object) =>
    maintainer.request.post(`/api/ops/cases/${id}/${action}`, { data });

  await maintainer.goto(`/console?repo=${repo.fullName}`);
  await expect(region(maintainer, "Spent budgets")).toContainText("The case has cost $");
  await maintainer.getByLabel("Add $").fill("8");
  await maintainer.getByRole("button", { name: "Raise budget" }).click();
  await expect(toast(maintainer)).toContainText("You raised the budget by $8.00.");
  await maintainer.goto(`/console/cases/${id}`);
  await expect(region(maintainer, "Cost")).toContainText("of $8.40");
  expect((await post("budget", { usd: 8, raisedUsd: 0 })).status()).toBe(409);
  expect((await post("budget", { usd: -1 })).status()).toBe(400);

  const { candidate } = await reaches(repo, issue, "held");
  await expect(region(maintainer, "Proof")).toContainText(doubt);
  await expect(region(maintainer, "Cost").getByRole("row", { name: /^author/ })).toContainText("≈ $");
  const download = maintainer.waitForEvent("download");
  await maintainer.getByRole("link", { name: "Download the patch" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toContain("+exports.abs = (n) => Math.abs(n);");

  expect((await post("publish", { candidateId: Number(candidate?.id) + 1 })).status()).toBe(409);
  expect(repo.pulls).toEqual([]);

  await maintainer.getByRole("link", { name: "All changes: 1 candidate, 2 checkpoints" }).click();
  await expect(maintainer.getByRole("heading", { level: 3, name: /\.js$/ })).toHaveCount(2);
  await maintainer
    .getByRole("link", { name: /^checkpoint/i })
    .last()
    .click();
  await expect(maintainer.getByRole("heading", { level: 3, name: /\.js$/ })).toHaveText([
    "test/negative.test.js",
  ]);

  await maintainer.goto(`/console?repo=${repo.fullName}`);
  await maintainer.getByText("The proof and the change").click();
  await expect(region(maintainer, "Held candidates").getByText(doubt)).toBeVisible();
  await maintainer.getByRole("button", { name: "Publish" }).click();
  await reaches(repo, issue, "ready-for-review");
  expect(repo.pulls).toHaveLength(1);

  await maintainer.goto(`/console/outcomes?repo=${repo.fullName}`);
  const stages = region(maintainer, "From report to merge").getByRole("row");
  await expect(stages).toContainText([
    /Reported1100%/,
    /Reproduced1100%\d+ (s|min)/,
    /Proven1100%/,
    /Merged00%/,
  ]);

  await maintainer.goto(`/console/costs?repo=${repo.fullName}`);
  const { costs } = await reaches(repo, issue, "ready-for-review");
  await expect(maintainer.locator("dl", { hasText: "Spent" })).toContainText(
    `Cost per proven fix${dollars(costs.usd, true)}`,
  );
  await expect(region(maintainer, "By purpose")).toContainText("author");
  const csv = maintainer.waitForEvent("download");
  await maintainer.getByRole("link", { name: "Download as CSV" }).click();
  expect(readFileSync(await (await csv).path(), "utf8")).toContain(
    `,${repo.fullName},author,scripted/demo,3,`,
  );

  await repo.commit({
    branch: repo.branches.find((name) => name !== "main"),
    files: { "test/negative.test.js": null },
  });
  await reaches(repo, issue, "blocked");
  await maintainer.goto(`/console?repo=${repo.fullName}`);
  await expect(region(maintainer, "Not ready")).toContainText("This commit is not proven");
  await maintainer.getByRole("button", { name: "Waive the proof" }).click();
  await reaches(repo, issue, "ready-for-review");
});

test("a report that is edited after it was shown is not approved", async ({
  maintainer,
  createRepo,
  report,
  reaches,
}) => {
  const repo = await createRepo();
  const issue = await report(repo, { title: "A report that changes" });
  await reaches(repo, issue, "awaiting-approval");
  await maintainer.clock.install();
  await maintainer.goto(`/console?repo=${repo.fullName}`);
  // Otherwise the inbox would refresh, and show the edit.
  await maintainer.clock.pauseAt(Date.now() + 1000);
  await issue.edit({ body: "Something else entirely." });
  const current = () => reaches(repo, issue, "awaiting-approval");
  await expect.poll(async () => (await current()).report.body).toBe("Something else entirely.");

  await rowOf(maintainer, issue).getByRole("button", { name: "Approve" }).click();
  await maintainer.clock.resume();

  await expect(toast(maintainer)).toContainText("Nothing changed");
  await expect(rowOf(maintainer, issue)).toContainText("Something else entirely.");
});

test("a dry run's writes are shown with their text", async ({ maintainer, createRepo, report, reaches }) => {
  const repo = await createRepo({ settings: "dryRun: true" });
  const issue = await report(repo, { title: "A rehearsal" });
  await maintainer.goto(`/console/cases/${(await reaches(repo, issue, "awaiting-approval")).id}`);

  const write = region(maintainer, "Writes").getByRole("listitem").filter({ hasText: "Progress comment" });
  await expect(async () => {
    await maintainer.reload();
    await expect(write).toContainText("recorded, not sent", { timeout: 100 });
  }).toPass();
  await write.locator("summary").click();
  await expect(write.getByText("Triage: bug")).toBeVisible();
  expect(issue.comments).toEqual([]);
});

test("every page is accessible, fits a phone, and keeps markup as text", async ({
  maintainer: page,
  clientOf,
  createRepo,
  report,
  reaches,
}) => {
  const markup = '<img src="/planted"><b>bold</b>';
  const hostile = `${markup} \u001b]0;unseen\u0007 ${"w".repeat(120)}`;
  const repo = await createRepo();
  const note = call("write", { path: "lib/note.txt", content: hostile });
  const author = [{ text: hostile, ...note }, ...fixes];
  const issue = await report(repo, {
    title: hostile,
    body: hostile,
    label: "docket",
    author,
    doubt: hostile,
  });
  await reaches(repo, await report(repo, { title: "A plain report" }), "awaiting-approval");
  const { id } = await reaches(repo, issue, "held");
  const errors: string[] = [];
  page.on("pageerror", ({ message }) => errors.push(message));
  page.on("console", (message) => /Content.Security/i.test(message.text()) && errors.push(message.text()));

  repo.setRole("operator", "write");
  await page.context().addCookies((await (await clientOf("operator")).storageState()).cookies);
  await page.request.post("/api/ops/tokens", { data: { name: markup } });

  const withTheText = [
    ...["/", "/console", "/console/cases"].map((path) => `${path}?repo=${repo.fullName}`),
    ...[`/cases/${id}`, `/console/cases/${id}`, `/console/cases/${id}/changes`],
  ];
  const others = [
    "costs",
    "outcomes",
    "backlog",
    "repositories",
    `repositories/${repo.id}`,
    "audit",
    "tokens",
    "operations",
    "cases/0",
  ];
  for (const path of [...withTheText, ...others.map((name) => `/console/${name}`), "/sign-in?error=1"]) {
    const response = await page.goto(path);
    expect(response?.headers()["content-security-policy"]).toContain("script-src 'nonce-");
    await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
    if (withTheText.includes(path))
      await expect(page.locator("main")).toContainText(`${markup} \\u001b]0;unseen`);
    await expect(page.locator("main img, main b")).toHaveCount(0);

    for (const [colorScheme, width] of [
      ["light", 1440],
      ["dark", 375],
    ] as const) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(serious, `${path}, ${colorScheme}`).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(width);
    }
  }
  expect(errors).toEqual([]);
});

test("a held comment is shown whole with its finding, and is posted once it is released", async ({
  maintainer,
  page,
  createRepo,
  report,
  reaches,
}) => {
  const repo = await createRepo();
  const issue = await report(repo, {
    title: "A held summary",
    triage: { summary: "It reads \u202Esdrawkcab here." },
  });
  const { id } = await reaches(repo, issue, "write-held");
  await expect.poll(commentsOn(issue)).toEqual([expect.not.stringContaining("It reads")]);
  await page.goto(`/?repo=${repo.fullName}`);
  await expect(rowOf(page, issue)).not.toContainText("It reads");

  expect(await (await page.request.get(`/cases/${id}`)).text()).not.toContain("It reads");

  await maintainer.goto(`/console?repo=${repo.fullName}`);
  const held = region(maintainer, "Held writes");
  await expect(held).toContainText(/Found by a rule.*It reads/s);
  expect((await new AxeBuilder({ page: maintainer }).analyze()).violations).toEqual([]);
  await held.getByRole("button", { name: "Release" }).click();
  await expect.poll(commentsOn(issue)).toEqual([expect.stringContaining("It reads")]);
});
