import { expect } from "@playwright/test";
import { call } from "#demo/playbook.ts";
import { region, rowOf, test, toast } from "./fixtures.ts";

test("reports are decided by keyboard and in bulk, and the audit log says who did what", async ({
  maintainer: page,
  createRepo,
  report,
  reaches,
}) => {
  const repo = await createRepo();
  const issues = [];
  for (const title of ["Keyed first", "Keyed second", "Keyed third", "Keyed fourth"]) {
    issues.push(await report(repo, { title }));
    await reaches(repo, issues.at(-1), "awaiting-approval");
  }
  await page.goto(`/console/repositories/${repo.id}`);
  await page.getByRole("button", { name: "Pause" }).click();
  await expect(page.getByRole("button", { name: "Resume" })).toBeVisible();
  await page.goto(`/console?repo=${repo.fullName}`);
  await expect(page.getByRole("status")).toContainText(`maintainer paused ${repo.fullName}`);
  await expect(page.getByLabel("Select all")).toBeVisible();
  const rows = region(page, "New reports").getByRole("listitem");
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await press("/", "a", "Backspace", "Escape", "j", "e");
  await expect(rows.first().getByRole("blockquote")).toBeVisible();
  await press("a");
  await expect(rows).toHaveText([/Keyed third/, /Keyed second/, /Keyed first/]);
  await expect(rows.first()).toBeFocused();

  page.once("dialog", (dialog) => dialog.accept());
  await press("Shift+C");
  await expect(rows).toHaveCount(2);
  await expect(rows.first()).toBeFocused();
  await press("x");
  await expect(page.getByRole("button", { name: "Approve 1 selected" })).toBeVisible();
  await press("Shift+X", "Shift+A");
  await expect(toast(page)).toContainText("You approved 2 cases.");
  await expect(page.getByRole("heading", { name: "Nothing waits for you" })).toBeVisible();

  await issues[0].comment("@docket-demo stop", { by: "maintainer" });
  await reaches(repo, issues[0], "cancelled");
  await press("?");
  await expect(page.getByRole("dialog")).toContainText("Go to Audit log");
  await press("Escape", "g", "l");
  await expect(page).toHaveURL("/console/audit");
  await expect(
    page.getByRole("listitem").filter({ hasText: new RegExp(`${repo.fullName}(#|via)`) }),
  ).toContainText([
    /maintainer cancelled the case .*#1via GitHub/,
    /maintainer approved: fix .*#2via console/,
    /maintainer approved: fix .*#1via console/,
    /maintainer cancelled the case .*#3via console/,
    /maintainer approved: fix .*#4via console/,
    /maintainer paused the repository/,
  ]);
});

test("a hand-off is read and retried in place, without scripts too", async ({
  browser,
  maintainerClient,
  createRepo,
  report,
  reaches,
}) => {
  const repo = await createRepo();
  const author = ["It needs a design.", "It still does."].map((reason) => call("hand_off", { reason }));
  const issue = await report(repo, { title: "A hand-off", label: "docket", author });
  await reaches(repo, issue, "handed-off");
  const storageState = await maintainerClient.storageState();
  await using context = await browser.newContext({ storageState, javaScriptEnabled: false });
  const page = await context.newPage();

  await page.goto(`/console?repo=${repo.fullName}`);
  await expect(region(page, "Hand-offs")).toContainText("It needs a design.");
  await rowOf(page, issue).getByRole("button", { name: "Retry" }).click();
  await expect
    .poll(async () => (await reaches(repo, issue, "handed-off")).decision.handOff?.detail)
    .toBe("It still does.");

  await page.reload();
  await issue.close();
  await reaches(repo, issue, "cancelled");
  await rowOf(page, issue).getByRole("button", { name: "Retry" }).click();
  await expect(page.getByRole("status")).toContainText("Nothing changed");
});

test("a slow action shows that it is loading, and one without an answer says so", async ({
  maintainer: page,
  createRepo,
  report,
  reaches,
}) => {
  const repo = await createRepo();
  await reaches(repo, await report(repo, { title: "On a bad line" }), "awaiting-approval");
  await page.goto(`/console?repo=${repo.fullName}`);
  await expect(page.getByLabel("Select all")).toBeVisible();
  const line = Promise.withResolvers<void>();
  await page.route("**/approve", (route) => line.promise.then(() => route.abort()));

  await page.getByRole("button", { name: "Approve", exact: true }).click();
  await expect(page.getByRole("progressbar")).toBeVisible();
  line.resolve();
  await expect(toast(page)).toContainText("Docket did not answer.");
  await expect(page.getByRole("progressbar")).toBeHidden();
});
