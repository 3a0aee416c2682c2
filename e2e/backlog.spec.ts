import { expect } from "@playwright/test";
import { openQuietly, seedTracker, trackerLabels } from "#testing/tracker.ts";
import { region, test, toast } from "./fixtures.ts";

test("a maintainer triages the backlog as a dry run, and applies, dismisses and approves parts of it", async ({
  world,
  createRepo,
  reaches,
  maintainer: page,
}) => {
  const { github } = world;
  github.holdWebhooks();
  // With no such branch, an approved fix ends before it needs a sandbox.
  const repo = await createRepo({ labels: trackerLabels, settings: "targetBranch: none" });
  await seedTracker(github, repo);
  const crash = { title: "The printer crashes on a wide <b>picture</b>", body: "It throws a RangeError." };
  const [first, second, question] = await openQuietly(github, repo, crash, crash, {
    title: "Install fails at the last step",
  });
  await repo.uninstall();
  await repo.install();

  await expect(async () => {
    await page.goto(`/console/backlog?repo=${repo.fullName}`);
    await expect(region(page, "History")).toContainText("learned from 60 issues", { timeout: 500 });
  }).toPass();
  await expect(region(page, "Dry run")).toContainText(/3 open issues.*Up to about \$0\.\d+/);

  // A pause keeps the dry run under way.
  await page.request.post(`/api/ops/repositories/${repo.id}/pause`, { failOnStatusCode: true });
  await page.getByRole("button", { name: "Triage from history" }).click();
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(region(page, "Dry run")).toContainText("The last one, by maintainer, triaged 0 of 3 issues");
  await page.request.post(`/api/ops/repositories/${repo.id}/resume`, { failOnStatusCode: true });
  await page.getByRole("button", { name: "Triage from history" }).click();

  const rows = region(page, "Proposals").getByRole("listitem");
  await expect(rows).toHaveText([
    /Type: Support/,
    new RegExp(`<b>picture</b>.*duplicate of #${first.number}`),
    /Type: Defect/,
  ]);
  expect(first.labels).toEqual([]);
  await page.getByLabel(`Select #${question.number}`).uncheck();
  await page.getByRole("button", { name: "Apply selected" }).click();

  await expect(rows).toHaveText([/Type: Support/]);
  await expect.poll(() => [first.labels, second.comments.length]).toEqual([["Type: Defect", "printing"], 1]);
  expect(question.labels).toEqual([]);

  await page.getByRole("button", { name: "Dismiss selected" }).click();
  await expect(toast(page)).toContainText("You dismissed the proposals for 1 issue.");
  await page.getByRole("link", { name: "Bugs and tasks" }).click();
  await page.getByLabel(`Select #${first.number}`).check();
  await page.getByRole("button", { name: "Approve fixes for selected" }).click();
  await reaches(repo, first, "handed-off");
  await expect(region(page, "Dry run")).toContainText("No open issue is left to triage.");
});
