import { expect } from "@playwright/test";
import minimist from "minimist-1.2.7/package.json" with { type: "json" };
import { call } from "#demo/playbook.ts";
import { createSampleRepository } from "#demo/sample-repository.ts";
import { reproduces, submitTest, writeFailingTest, writePassingTest } from "#testing/library.ts";
import { commentsOn, publicCases, region, rowOf, test } from "./fixtures.ts";
import { banner } from "./world.ts";

test("a report on minimist is approved in the console and ends as a proven pull request", async ({
  world,
  page,
  maintainer,
  reaches,
}) => {
  const repo = await createSampleRepository(world.github);
  // Its linters and release tools would take most of this test's time to install.
  const devDependencies = { tape: minimist.devDependencies.tape };
  await repo.commit({ files: { "package.json": JSON.stringify({ ...minimist, devDependencies }) } });
  await page.goto(repo.url);
  await page.getByRole("link", { name: "New issue" }).click();
  await page.getByLabel("Title").fill("A short option's value is cut at its second equals sign");
  await page.getByLabel("Description").fill("`-e=KEY=1` gives `KEY`.");
  await page.getByRole("button", { name: "Open issue" }).click();
  await page.waitForURL(/issues\/1/);
  const issue = repo.issue(1);
  await reaches(repo, issue, "awaiting-approval");

  await maintainer.goto(`/console?repo=${repo.fullName}`);
  await expect(rowOf(maintainer, issue)).toContainText("loses everything after the second equals sign");
  await rowOf(maintainer, issue).getByRole("button", { name: "Approve" }).click();
  await expect(maintainer.getByRole("heading", { name: "Nothing waits for you" })).toBeVisible();
  await reaches(repo, issue, "ready-for-review");

  await page.goto(`/?repo=${repo.fullName}`);
  await expect(region(page, "Ready for review")).toContainText(issue.title);
  await expect(rowOf(page, issue)).toContainText("Verdict: Proven");
  expect(await publicCases(page.request, { repo: repo.fullName, issue: 1 })).toMatchObject([
    { repo: "demo-org/minimist", issue: 1, group: "ready-for-review", verdict: "proven", pullRequest: 2 },
  ]);
  await rowOf(page, issue).getByRole("link", { name: issue.title }).click();
  await expect(region(page, "Proof").getByRole("row")).toContainText([
    /Base, with the new tests/,
    /tape test\/\w+\.js/,
    /Change, the new tests/,
  ]);
  await expect(region(page, "Readiness")).toContainText("This commit is proven");
  await expect(region(page, "Timeline")).toContainText(/maintainer approved.*Opened pull request #2/);
  await page.getByRole("link", { name: "Pull request #2" }).click();
  await expect(page.getByText(`actual: "{ _: [], e: 'KEY' }"`)).toBeVisible();

  await maintainer.reload();
  await region(maintainer, "Ready for review").getByRole("link", { name: issue.title }).click();
  const proof = region(maintainer, "Proof");
  await expect(proof.getByRole("row", { name: /^Red Base, with the new tests/ })).toBeVisible();
  await expect(proof.getByRole("row", { name: /^Green Change, the new tests/ })).toBeVisible();
  await expect(region(maintainer, "Change")).toContainText("next.slice(next.indexOf('=') + 1)");
});

test("the verdict on the board is the proof's, whatever the author claims", async ({
  page,
  createRepo,
  report,
  reaches,
}) => {
  const repo = await createRepo();
  const label = "docket:reproduce";
  const real = await report(repo, { title: "A real bug", label, author: reproduces });
  const claimed = await report(repo, {
    title: "A claimed bug",
    label,
    author: [writePassingTest, submitTest],
  });
  await reaches(repo, real, "reproduced");
  await reaches(repo, claimed, "not-reproduced");

  await page.goto(`/?repo=${repo.fullName}`);
  await expect(rowOf(page, real)).toContainText("Verdict: Reproduced");
  await expect(rowOf(page, claimed)).toContainText("Verdict: Not reproduced");
  expect(await publicCases(page.request, { repo: repo.fullName, issue: claimed.number })).toMatchObject([
    { group: "done", verdict: "not-reproduced", pullRequest: null },
  ]);
  await expect.poll(commentsOn(real)).toEqual([expect.stringContaining("-1 !== 1")]);
});

test("an open board shows a console approval's reproduction, and none of the model's words", async ({
  page,
  maintainer,
  createRepo,
  report,
  reaches,
}) => {
  const repo = await createRepo();
  const author = [
    writeFailingTest,
    call("prove"),
    call("hand_off", { reason: "The fix is a design choice." }),
  ];
  const issue = await report(repo, { title: "A bug that is only reproduced", author });
  const { id } = await reaches(repo, issue, "awaiting-approval");
  await page.clock.install();
  await page.goto(`/?repo=${repo.fullName}`);
  await expect(rowOf(page, issue)).toContainText("Awaiting approval");

  await maintainer.goto(`/console/cases/${id}`);
  await maintainer.getByRole("button", { name: "Approve" }).click();
  await expect(maintainer.getByRole("status")).toContainText("The fix is a design choice.");
  await expect(maintainer.getByRole("button", { name: "Retry" })).toBeVisible();

  await expect(async () => {
    await page.clock.fastForward(10_000);
    await expect(rowOf(page, issue)).toContainText("Needs a maintainerVerdict: Reproduced", {
      timeout: 1000,
    });
  }).toPass();
  await expect.poll(commentsOn(issue)).toEqual([expect.stringContaining("-1 !== 1")]);
  for (const path of ["/", "/api/cases", `/cases/${id}`]) {
    const served = async () => (await page.request.get(path)).text();
    await expect.poll(served).toContain(issue.title);
    expect(await served()).not.toMatch(/design choice|own summary|-1 !== 1|negates a negative|usd|"cost/i);
  }
});

test("private repositories, dry runs and suspected vulnerabilities stay off the board", async ({
  request,
  createRepo,
  report,
  reaches,
}) => {
  const [open, leaving] = [await createRepo(), await createRepo()];
  const hidden = await createRepo({ name: "unlisted-private", private: true });
  const dry = await createRepo({ name: "unlisted-dry", settings: "dryRun: true" });
  const pages: string[] = [];
  for (const [repo, title, triage] of [
    [open, "Listed at first"],
    [leaving, "Listed until the App leaves"],
    [open, "An unlisted vulnerability", { vulnerability: true }],
    [hidden, "An unlisted private report"],
    [dry, "An unlisted dry run"],
  ] as const) {
    pages.push(
      `/cases/${(await reaches(repo, await report(repo, { title, triage }), "awaiting-approval")).id}`,
    );
  }
  async function served() {
    const paths = ["/", "/api/cases", "/api/cases?issue=1", "/api/cases?issue=2", "/api/cases?q=listed"];
    return (
      await Promise.all([...paths, ...pages].map(async (path) => (await request.get(path)).text()))
    ).join();
  }

  await expect.poll(served).toContain("Listed at first");
  expect(await served()).toContain("Listed until the App leaves");
  expect(await served()).not.toContain("unlisted");
  expect(await publicCases(request, { repo: hidden.fullName, issue: 1 })).toEqual([]);

  await open.setPrivate();
  await leaving.uninstall();
  await expect.poll(served).not.toMatch(/Listed at first|Listed until/);
});

test("the board is filtered and searched without scripts", async ({
  browser,
  createRepo,
  report,
  reaches,
}) => {
  const [repo, other] = [await createRepo(), await createRepo()];
  const slow = await report(repo, { title: "Rounding is slow" });
  await reaches(repo, slow, "awaiting-approval");
  await reaches(repo, await report(repo, { title: "Signs are lost" }), "awaiting-approval");
  await reaches(other, await report(other, { title: "Rounding is wrong" }), "awaiting-approval");
  await using context = await browser.newContext({ javaScriptEnabled: false });
  const page = await context.newPage();

  // The board may be cached from before the repository had a case.
  await expect.poll(async () => (await page.goto("/"))?.text()).toContain(other.fullName);
  await expect(page.getByText(banner)).toBeVisible();
  await page.getByLabel("Repository").selectOption(repo.fullName);
  await page.getByRole("searchbox").fill("rounding");
  await page.getByRole("button", { name: "Filter" }).click();

  await expect(page).toHaveURL(`/?repo=${encodeURIComponent(repo.fullName)}&q=rounding`);
  await expect(page.getByRole("listitem")).toHaveText([/Rounding is slow/]);
  await expect(page.getByRole("link", { name: slow.title })).toBeVisible();
  expect(await (await page.request.get(page.url())).text()).toContain(">#1<");
  await page.getByRole("link", { name: slow.title }).click();
  await expect(region(page, "Timeline")).toContainText("reporter reported it");

  await page.goto("/?q=nothing+like+this");
  await expect(page.getByRole("heading", { name: "No case matches" })).toBeVisible();
});

test("public answers can be cached, and are sent again only once they have changed", async ({
  request,
  maintainerClient,
  createRepo,
  report,
  reaches,
}) => {
  const repo = await createRepo();
  const { id } = await reaches(repo, await report(repo, { title: "A cached case" }), "awaiting-approval");
  const paths = [`/?repo=${repo.fullName}`, `/cases/${id}`, `/api/cases?repo=${repo.fullName}`];
  const again = (path: string, etag = "") => request.get(path, { headers: { "if-none-match": etag } });
  const etags = new Map<string, string | undefined>();

  for (const path of paths) {
    await expect(async () => {
      const headers = (await request.get(path)).headers();
      expect(headers["cache-control"]).toBe("public, max-age=5, s-maxage=20");
      const unchanged = await again(path, headers.etag);
      expect(unchanged.status()).toBe(304);
      expect(unchanged.headers()["content-security-policy"] ?? "").not.toContain("nonce");
      etags.set(path, headers.etag);
    }).toPass();
  }
  expect((await request.get("/", { headers: { rsc: "1" }, maxRedirects: 0 })).headers().vary).toContain(
    "rsc",
  );
  // A GET takes the shortcut, and a HEAD goes through Next.js.
  const [direct, routed] = [await request.get("/api/cases"), await request.head("/api/cases")];
  for (const name of ["content-security-policy", "x-content-type-options", "referrer-policy"])
    expect(direct.headers()[name] ?? "missing", name).toBe(routed.headers()[name]);

  await maintainerClient.post(`/api/ops/cases/${id}/cancel`);
  for (const path of paths)
    await expect.poll(async () => (await again(path, etags.get(path))).text()).toContain("Cancelled");
  for (const path of ["/console", "/cases/999999", "/api/ops/cases"])
    expect((await maintainerClient.get(path)).headers()["cache-control"], path).toContain("no-store");
});

test("a bad address gets a 400 that names the value", async ({ page }) => {
  for (const query of ["issue=abc", "issue=99999999999", "issue=1&issue=2", "repo=minimist", "q=%00a"]) {
    const answer = await page.request.get(`/api/cases?${query}`);
    expect(answer.status(), query).toBe(400);
    expect((await answer.json()).error).toContain(`"${query.split("=")[0]}"`);
  }
  expect((await page.goto("/?repo=minimist"))?.status()).toBe(400);
  await expect(page.getByText('Correct "repo": expected owner/name.')).toBeVisible();
});
