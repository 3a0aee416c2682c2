import { readFileSync } from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import type { Reply } from "#demo/model/server.ts";
import { call } from "#demo/playbook.ts";
import { fixes } from "#testing/library.ts";
import { commentsOn, region, rowOf, test } from "./fixtures.ts";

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

  await maintainer.goto(`/console/cases/${id}`);
  await maintainer.getByLabel("Add $").fill("8");
  await maintainer.getByRole("button", { name: "Raise budget" }).click();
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
  await maintainer.getByRole("button", { name: "Publish" }).click();
  await reaches(repo, issue, "ready-for-review");
  expect(repo.pulls).toHaveLength(1);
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
  await maintainer.goto(`/console?repo=${repo.fullName}`);
  await issue.edit({ body: "Something else entirely." });
  const current = () => reaches(repo, issue, "awaiting-approval");
  await expect.poll(async () => (await current()).report.body).toBe("Something else entirely.");

  await rowOf(maintainer, issue).getByRole("button", { name: "Approve" }).click();

  await expect(maintainer.getByRole("status")).toContainText("Nothing changed");
  await expect(rowOf(maintainer, issue)).toContainText("Awaiting approval");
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

  const withTheText = [`/?repo=${repo.fullName}`, `/console?repo=${repo.fullName}`, `/console/cases/${id}`];
  for (const path of [...withTheText, "/sign-in?error=1", "/console/cases/0"]) {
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

  await maintainer.goto(`/console/cases/${id}`);
  const held = maintainer.getByRole("status").filter({ hasText: "The screen held a write." });
  await expect(held).toContainText(/Found by a rule.*It reads/s);
  expect((await new AxeBuilder({ page: maintainer }).analyze()).violations).toEqual([]);
  await held.getByRole("button", { name: "Release" }).click();
  await expect.poll(commentsOn(issue)).toEqual([expect.stringContaining("It reads")]);
});
