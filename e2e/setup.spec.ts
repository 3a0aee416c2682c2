import { execFile } from "node:child_process";
import { mkdtempDisposableSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import { startGitHub } from "#demo/github/server.ts";
import { startModel } from "#demo/model/server.ts";
import { json, triageOf } from "#demo/playbook.ts";
import { files, report } from "#testing/library.ts";
import { signIn } from "./browser.ts";
import { runDocket } from "./server.ts";

test("from an empty data folder on a laptop, through set-up, to a triaged issue", async ({
  page,
  request,
}) => {
  await using stack = new AsyncDisposableStack();
  const directory = stack.use(mkdtempDisposableSync(join(tmpdir(), "docket-setup-"))).path;
  const github = stack.adopt(await startGitHub({ directory: join(directory, "github") }), (each) =>
    each.close(),
  );
  const model = stack.adopt(
    await startModel(({ model }) =>
      model === "small" ? json(triageOf("abs is wrong.")) : { status: 404, message: "No such model" },
    ),
    (each) => each.close(),
  );
  const repo = await github.createRepo({ name: "library", files, labels: ["bug"] });
  const data = join(directory, "data");
  const start = async (variables) =>
    stack.adopt(await runDocket("start", { DOCKET_DATA_DIR: data, ...variables }), (each) => each.stop());
  const command = (...args) =>
    promisify(execFile)(process.execPath, ["cli/main.ts", ...args], { env: { DOCKET_DATA_DIR: data } });
  const press = (name) => page.getByRole("button", { name }).click();

  const docket = await start({ GITHUB_API_URL: github.env.GITHUB_API_URL });
  await page.goto(docket.printed.match(/http\S+\/setup\?key=\S+/)[0]);
  await press("Begin");
  await page.getByLabel("Organization").fill("demo-org");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  expect(await (await request.get(`${docket.url}/setup`)).text()).not.toContain("Organization");
  expect((await request.get(`${docket.url}/api/setup/created?code=1`)).status()).toBe(404);
  await press("Create the App on GitHub");
  await press("Create GitHub App for demo-org");

  await page.getByLabel("Model").fill("local/smal");
  await page.getByLabel("API key").fill("the-model-key");
  await page.getByLabel("Server").fill(model.url);
  await press("Check with one small call");
  await expect(page.getByText("No such model. Check the model's name")).toBeVisible();
  await page.getByLabel("Model").fill("local/small");
  await press("Check with one small call");
  await press("Start with a dry run");
  expect(model.requests).toHaveLength(2);
  expect(statSync(join(data, "docket.env")).mode & 0o777).toBe(0o600);

  await page.getByRole("link", { name: "Install on GitHub" }).click();
  await page.getByLabel("demo-org/library").check();
  await press("Install");
  await expect(page.getByText("Installed for demo-org.")).toBeVisible();
  await press(/^Finish$/);
  await page.waitForURL(/sign-in/);
  expect((await page.goto(`${docket.url}/setup`)).status()).toBe(404);

  const issue = await repo.openIssue(report);
  await signIn(page, `${docket.url}/console`, "maintainer");
  const statuses = async () =>
    (await (await page.request.get(`${docket.url}/api/ops/cases`)).json()).cases.map(({ status }) => status);
  await expect.poll(statuses, { intervals: [250] }).toEqual(["awaiting-approval"]);
  await page.reload();
  await page.getByRole("link", { name: issue.title }).click();
  await expect(page.getByText("dry run", { exact: true }).first()).toBeVisible();
  expect(github.requests.filter(({ method, path }) => method !== "GET" && path.includes("/repos/"))).toEqual(
    [],
  );

  // This shell has none of the server's variables, and the server holds the database.
  const { checks } = JSON.parse((await command("doctor", "--json")).stdout);
  expect(
    checks.filter(({ status }) => status !== "ok").map(({ name, status }) => `${name} ${status}`),
  ).toEqual(["linear", "notion", "retention", "dry run"].map((name) => `${name} info`));
  expect((await command("backup", join(directory, "backup.gz"))).stdout).toContain("cases: 1");

  await docket.stop();
  const again = await start({ DOCKET_DRY_RUN: "false" });
  expect(again.printed).not.toContain("/setup");
  const next = await repo.openIssue({ ...report, title: "abs(-2) is -2" });
  await expect.poll(() => next.labels, { intervals: [250] }).toContain("bug");
});
