import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { goodFix, keeps, newTest, nodeTests, sample, scratch } from "#testing/proofs.ts";

const dataDir = join(scratch, "data");
const prove = (repo: string, ...args: string[]) =>
  execa("node", ["cli/main.ts", "prove", "--repo", repo, "--base", "HEAD^", ...args], {
    env: { DOCKET_DATA_DIR: dataDir },
    reject: false,
  });

test("--json prints only the proof, and the checkout is left as it was", async () => {
  const { dir, commit, git } = sample();
  commit(goodFix);
  writeFileSync(join(dir, "lib.js"), "work in progress");
  const snapshot = () => [
    git("status", "--porcelain", "--ignored"),
    git("for-each-ref"),
    git("count-objects"),
  ];
  const before = snapshot();

  const { stdout, stderr, exitCode } = await prove(dir, "--json");

  expect(JSON.parse(stdout)).toMatchObject({
    verdict: "proven",
    failedBefore: ["test/abs.test.js > negates"],
    broken: [],
    timings: { setupMs: expect.any(Number), testMs: expect.any(Number) },
  });
  expect([exitCode, snapshot()]).toEqual([0, before]);
  expect(stderr).toContain("Running the new tests without the fix");
});

test("with --expect only that verdict succeeds, and a test's terminal escapes stay text", async () => {
  const { dir, commit } = sample();
  commit({
    "test/abs.test.js": nodeTests(keeps, 'test("a\\x1b[2J\\rb", () => assert.fail("c\\x07\\x9bd"));'),
  });

  const { stdout, exitCode } = await prove(dir, "--expect", "proven");

  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/^reproduced: /);
  expect(stdout).toContain("test/abs.test.js > a\\u000db");
  expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
});

test("settings come from the base and not the head, and a flag overrides them", async () => {
  const { dir, commit } = sample({ ".github/docket.yml": "build: echo the base says no; false" });
  commit({ ...newTest, ".github/docket.yml": "build: 'true'" });

  const refused = await prove(dir);
  expect([refused.exitCode, refused.stdout]).toEqual([2, expect.stringContaining("the base says no")]);
  expect((await prove(dir, "--build", "true")).stdout).toMatch(/^not-fixed: /);
});

test("bad input exits 2 and says what is wrong", async () => {
  const { dir, commit } = sample();
  commit(newTest);
  const answers = await Promise.all([
    prove(dir, "--head", "nonsense"),
    prove(scratch),
    prove(join(scratch, "absent")),
    prove(dir, "--env", "TZ"),
  ]);
  expect(answers.map(({ exitCode, stderr }) => [exitCode, stderr])).toEqual(
    ["--head nonsense is not a commit", "is not a git repository", "is not a folder", "NAME=value"].map(
      (text) => [2, expect.stringContaining(text)],
    ),
  );
});

test("Ctrl-C during a hanging test leaves no process and no sandbox", async () => {
  const { dir, commit } = sample();
  const marker = `hang-${crypto.randomUUID()}`;
  commit({ [`test/${marker}.test.js`]: nodeTests('test("hangs", () => { for (;;); });') });
  const isRunning = () =>
    readdirSync("/proc").some((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(`\0test/${marker}`);
      } catch {
        return false;
      }
    });

  const running = prove(dir);
  await expect.poll(isRunning, { timeout: 60_000 }).toBe(true);
  running.kill("SIGINT");

  expect((await running).exitCode).toBe(130);
  await expect.poll(isRunning, { timeout: 20_000 }).toBe(false);
  expect(readdirSync(join(dataDir, "cli/sandboxes"))).toEqual([]);
});
