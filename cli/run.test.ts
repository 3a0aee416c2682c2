import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { call, json } from "#demo/playbook.ts";
import { test, writesTo } from "#testing/docket.ts";
import { editFix, files, fixes, report, reproduces, summary, writeFailingTest } from "#testing/library.ts";
import { project, scratch } from "#testing/proofs.ts";

const dataDir = join(scratch, "data");
const issueFile = join(scratch, "issue.md");
writeFileSync(issueFile, `# ${report.title}\n\n${report.body}\n`);

const run = (model, args: string[], env = {}) =>
  execa("node", ["cli/main.ts", "run", ...args], {
    env: {
      DOCKET_DATA_DIR: dataDir,
      DOCKET_MODEL: "anthropic/claude-sonnet-5-5",
      DOCKET_MODEL_BASE_URL: model.url,
      ...env,
    },
    reject: false,
    stripFinalNewline: false,
  });

const inCheckout = (dir = project(files).dir) => ["--repo", dir, "--issue", issueFile];
const asUser = (github, login: string) => ({
  GITHUB_API_URL: github.env.GITHUB_API_URL,
  GITHUB_TOKEN: github.userToken(login),
});

test("two runs at once each prove a fix, and leave the checkout as it was", async ({ model }) => {
  const { dir, git } = project(files);
  writeFileSync(join(dir, "README.md"), "work in progress");
  const snapshot = () => [git("status", "--porcelain"), git("for-each-ref"), git("count-objects")];
  const before = snapshot();
  model.author = [call("bash", { command: "echo '\x1b]0;title\x07\x9b'\ncat README.md" }), ...fixes];

  const [typed, text] = await Promise.all([
    run(model, [...inCheckout(dir), "--json"]),
    run(model, inCheckout(dir)),
  ]);

  expect(JSON.parse(typed.stdout)).toMatchObject({
    outcome: "fixed",
    verdict: "proven",
    patch: expect.stringContaining("+exports.abs = (n) => Math.abs(n);"),
    testFiles: ["test/negative.test.js"],
    filesChanged: ["lib/abs.js", "test/negative.test.js"],
    summary,
    costUsd: expect.toSatisfy((usd) => usd > 0),
    branch: null,
    pullRequest: null,
  });
  expect([typed.exitCode, text.exitCode, snapshot()]).toEqual([0, 0, before]);
  expect(typed.stderr).toMatch(/uncommitted changes.*\n {2}edit lib\/abs.js\n.*Proof: proven/s);
  expect(typed.stderr.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  expect(model.heard()).not.toContain("work in progress");
  expect(readdirSync(join(dataDir, "cli/sandboxes"))).toEqual([]);
  await execa("git", ["apply", "--check"], { cwd: dir, input: text.stdout });
});

test("a question ends the run, and edits that were never submitted are still printed", async ({ model }) => {
  model.author = [writeFailingTest, editFix, call("ask_reporter", { question: "Which version?" })];

  const { stdout, exitCode } = await run(model, [...inCheckout(), "--json"]);

  expect(exitCode).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    outcome: "question",
    detail: "Which version?",
    verdict: null,
    patch: null,
    unfinishedPatch: expect.stringMatching(/Math\.abs.*negates a negative/s),
  });
});

test("a small budget, a refusing model and no model each end with their cause", async ({ model }) => {
  const poor = await run(model, [...inCheckout(), "--budget", "0.1"]);
  model.triage = () => ({ status: 401, message: "The key is wrong." });
  const [refused, missing] = await Promise.all([
    run(model, inCheckout()),
    run(model, inCheckout(), { DOCKET_MODEL: "" }),
  ]);

  expect([poor.exitCode, poor.stdout]).toEqual([1, expect.stringMatching(/^budget-spent: .*--budget/)]);
  expect([refused.exitCode, refused.stdout]).toEqual([2, expect.stringContaining("The key is wrong.")]);
  expect([missing.exitCode, missing.stderr]).toEqual([2, expect.stringContaining("Set DOCKET_MODEL")]);
});

test("Ctrl-C during the author's command leaves no sandbox", async ({ model }) => {
  model.author = [call("bash", { command: "sleep 600" })];
  const running = run(model, inCheckout());
  const sandboxes = () => readdirSync(join(dataDir, "cli/sandboxes"));
  let said = "";
  running.stderr.on("data", (chunk) => (said += chunk));
  await expect.poll(() => said, { timeout: 90_000 }).toContain("bash sleep 600");
  expect(sandboxes()).not.toEqual([]);

  running.kill("SIGINT");

  expect([(await running).exitCode, sandboxes()]).toEqual([130, []]);
});

test("a live issue is only read without --apply, and a missing one costs nothing", async ({
  model,
  github,
}) => {
  const repo = await github.createRepo({ name: "library", files, private: true });
  const issue = await repo.openIssue({ ...report, by: "maintainer" });
  await issue.comment("<!-- docket:progress -->\nAn earlier run wrote this.", { by: "maintainer" });
  await issue.comment("Keep the test small.", { by: "maintainer" });
  const user = asUser(github, "maintainer");
  model.author = reproduces;

  const missing = await run(model, ["--issue", `${repo.fullName}#99`], user);
  expect([missing.exitCode, missing.stderr, model.requests]).toEqual([
    2,
    expect.stringContaining("no issue"),
    [],
  ]);

  const { stdout, exitCode } = await run(
    model,
    ["--issue", `${repo.fullName}#1`, "--until", "reproduce"],
    user,
  );
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/^reproduced: /)]);
  expect(model.heard()).toContain("Keep the test small.");
  expect(model.heard()).not.toContain("An earlier run");
  expect(writesTo(github)).toEqual([]);
});

test("--apply on a fork reads the upstream's issue, and writes only to the fork", async ({
  model,
  github,
}) => {
  const upstream = await github.createRepo({ name: "library", files });
  await upstream.openIssue(report);
  const fork = await upstream.fork({ by: "ann" });
  const apply = (repo) =>
    run(model, ["--issue", `${repo.fullName}#1`, "--apply", "--json"], asUser(github, "ann"));
  model.author = fixes;

  const { stdout, exitCode } = await apply(fork);

  const [pull] = fork.pulls;
  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    verdict: "proven",
    branch: pull.branch,
    pullRequest: pull.number,
  });
  expect(pull.body).toContain(`${upstream.fullName}#1`);
  expect(writesTo(github).filter(({ path }) => !path.includes(`/repos/${fork.fullName}/`))).toEqual([]);

  const asked = model.requests.length;
  const [again, foreign] = await Promise.all([apply(fork), apply(upstream)]);
  expect(again.stderr).toContain(`already has the branch ${pull.branch}`);
  expect(foreign.stderr).toContain("cannot push");
  expect(model.requests).toHaveLength(asked);
});

test("a doubted fix is printed and not published, even with --apply", async ({ model, github }) => {
  const repo = await github.createRepo({ name: "library", files });
  const issue = await repo.openIssue(report);
  model.author = fixes;
  model.comparison = () => json({ reason: "The test is about something else.", matches: false });

  const { stdout, exitCode } = await run(
    model,
    ["--issue", issue.url, "--apply"],
    asUser(github, "maintainer"),
  );

  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/^held: .*something else.*\+exports\.abs/s)]);
  expect(repo.branches).toEqual(["main"]);
  expect(issue.comments).toMatchObject([{ author: "maintainer", body: expect.stringContaining("Held") }]);
  expect(issue.labels).not.toContain("docket");
});
