import { expect } from "@playwright/test";
import { region, test, toast } from "./fixtures.ts";

test("a repository's page shows its settings, their mistakes and what the App lacks", async ({
  world,
  maintainer: page,
  createRepo,
  report,
  reaches,
}) => {
  const repo = await createRepo({ settings: "budget:\n  perDay: 7" });
  await reaches(repo, await report(repo, { title: "A report with settings" }), "awaiting-approval");
  await page.goto("/console/repositories");
  await page.getByRole("link", { name: repo.fullName, exact: true }).click();
  await expect(region(page, "Settings in force")).toContainText("Set by the filebudget.perDay7Defaults");
  await expect(region(page, "Budgets")).toContainText("of $7.00");
  await expect(region(page, "App permissions")).not.toContainText("Deployments");

  await repo.commit({ files: { ".github/docket.yml": "budgit: 3" } });
  world.github.setAppPermissions({ deployments: null });
  await expect(async () => {
    await page.reload();
    await expect(page.getByRole("status")).toContainText('did you mean "budget"?', { timeout: 100 });
  }).toPass();
  world.github.setAppPermissions({ deployments: "read" });
  await expect(region(page, "Settings in force")).toContainText("budget.perDay7");
  await expect(region(page, "App permissions")).toContainText("Missing Deployments: read for previews");
});

test("the operator replays a delivery, sees a failing job and a live sandbox, and rebuilds the rows", async ({
  world,
  browser,
  clientOf,
  maintainerClient,
  createRepo,
  report,
  reaches,
}) => {
  const repo = await createRepo();
  await using context = await browser.newContext({
    storageState: await (await clientOf("operator")).storageState(),
  });
  const page = await context.newPage();
  const shows = (name: string, text: string | RegExp) =>
    expect(async () => {
      await page.goto("/console/operations");
      await expect(region(page, name)).toContainText(text, { timeout: 100 });
    }).toPass();

  // GitHub says that the issue is not there, so the delivery is dropped.
  world.github.intercept(new RegExp(`^GET /repos/${repo.fullName}/issues/1$`), { status: 404 });
  const issue = await report(repo, { title: "A lost report", author: [new Promise(() => {})] });
  await shows("Deliveries", "Ignored: the issue is no longer open.");
  const delivery = page.getByRole("listitem").filter({ hasText: /issues\.opened.*no longer open/ });
  await delivery.getByRole("button", { name: "Replay" }).click();
  const { id } = await reaches(repo, issue, "awaiting-approval");

  let isDown = true;
  for (let count = 0; count < 20; count++)
    world.github.intercept(({ path }) => isDown && path === `/repos/${repo.fullName}/branches/main`, {
      status: 429,
      headers: { "retry-after": "600" },
      message: "Slow down.",
    });
  await maintainerClient.post(`/api/ops/cases/${id}/approve`);
  await shows("Failed jobs", new RegExp(`${repo.fullName}#1.*Slow down`));
  isDown = false;
  await page.getByRole("button", { name: "Retry now" }).click();
  await shows("Live sandboxes", `${repo.fullName}#1`);

  await expect(region(page, "Deployed")).toContainText(/scripted\/demo.*prompts\/author\.md[0-9a-f]{12}/);
  await page.getByRole("button", { name: "Rebuild the board's rows" }).click();
  await expect(toast(page)).toContainText(/You checked \d+ rows? of the board, and mended 0\./);
  await expect(region(page, "Operators' actions and tokens")).toContainText("operator replayed the delivery");
  await maintainerClient.post(`/api/ops/cases/${id}/cancel`);
});
