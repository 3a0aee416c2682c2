import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { project, scratch } from "#testing/proofs.ts";

const env = { DOCKET_DATA_DIR: join(scratch, "data") };
const bisect = (...args: string[]) =>
  execa(process.execPath, [join(import.meta.dirname, "main.ts"), "bisect", ...args], { env, reject: false });

test("docket bisect names the culprit as JSON, and leaves the checkout as it was", async () => {
  const { dir, base, commit, git } = project({ state: "fine" });
  commit({ state: "still fine" });
  const untestable = commit({ state: "unknown" });
  commit({ state: "fine again" });
  const culprit = commit({ state: "broken" });
  const check = join(scratch, "check.sh");
  writeFileSync(check, "#!/bin/sh\ngrep -q unknown state && exit 125\ngrep -q fine state\n", { mode: 0o755 });
  const { exitCode, stdout } = await bisect(
    "--repo",
    dir,
    "--good",
    base,
    "--add",
    check,
    "--run",
    "./check.sh",
    "--json",
  );

  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ culprit, skipped: [untestable] });
  expect(git("status", "--short")).toBe("");
});

test("a file to add that does not exist is bad usage", async () => {
  const { exitCode, stderr } = await bisect("--repo", project({}).dir, "--add", "absent.js", "--run", "true");
  expect([exitCode, stderr]).toEqual([2, "docket: --add absent.js is not a file."]);
});

test("Ctrl-C leaves no sandbox behind", async () => {
  const { dir } = project({ state: "fine" });
  const running = bisect("--repo", dir, "--run", "touch /tmp/started; sleep 100");
  const files = () =>
    readdirSync(join(env.DOCKET_DATA_DIR, "cli/sandboxes"), { recursive: true, encoding: "utf8" });
  await expect
    .poll(() => files().some((file) => file.endsWith("tmp/started")), { timeout: 60_000 })
    .toBe(true);
  running.kill("SIGINT");

  expect((await running).exitCode).toBe(130);
  expect(files()).toEqual([]);
});
