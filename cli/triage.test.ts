/** Every issue here is made up, and model-labelled. */
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, expect, test } from "vitest";
import { test as withGitHub, writesTo } from "#testing/docket.ts";
import { openQuietly, seedTracker, trackerLabels } from "#testing/tracker.ts";

const folder = await mkdtemp(join(tmpdir(), "docket-triage-"));
afterAll(() => rm(folder, { recursive: true }));

const crash = { title: "Export crashes on an empty sheet", body: "It throws a RangeError." };
const history = [
  { number: 1, ...crash, labels: [{ name: "Type: Bug" }] },
  { number: 2, title: "Add a dark theme", body: null, labels: [{ name: "enhancement" }] },
];
const lines = [
  JSON.stringify({ number: 4, title: "How do I print?" }),
  "{oops",
  JSON.stringify({ number: 3, ...crash }),
];
await writeFile(join(folder, "history.json"), JSON.stringify(history));
await writeFile(join(folder, "new.jsonl"), lines.join("\n"));

const triage = (args: string, env = {}) =>
  execa(process.execPath, [join(import.meta.dirname, "main.ts"), "triage", ...args.split(" ")], {
    cwd: folder,
    env,
    reject: false,
  });

test.concurrent("prints a line for each good issue, in the file's order, and names the bad line", async () => {
  const { stdout, stderr, exitCode } = await triage("--history history.json --issues new.jsonl --json");
  const confidence = expect.any(Number);
  expect(stdout.split("\n").map((line) => JSON.parse(line))).toEqual([
    { number: 4, kind: "question", confidence, areas: [], similar: [3, 2, 1], duplicateOf: null },
    { number: 3, kind: "bug", confidence, areas: [], similar: [1, 2], duplicateOf: 1 },
  ]);
  expect(stderr).toContain("new.jsonl, line 2 is not valid JSON");
  expect(stderr).toContain('"Type: Bug" as bug');
  expect(exitCode).toBe(0);
});

test.concurrent("guesses with no history", async () => {
  const { stdout, stderr } = await triage("--issues new.jsonl");
  expect(stdout).toMatch(/^#4 +question +\d+% +similar: #3\n#3 +bug +\d+%$/);
  expect(stderr).toContain("wording alone");
});

test.concurrent("a missing file exits 2", async () => {
  expect(await triage("--history gone.json --issues new.jsonl")).toMatchObject({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringContaining("gone.json cannot be read"),
  });
});

withGitHub("a live issue is written to only with --apply", async ({ github, directory }) => {
  const repo = await github.createRepo({ name: "sheets", labels: trackerLabels });
  await seedTracker(github, repo);
  const draft = { title: "The printer crashes on a wide picture", body: "It throws a RangeError." };
  const [first, second] = await openQuietly(github, repo, draft, draft);
  const env = {
    GITHUB_API_URL: github.env.GITHUB_API_URL,
    GITHUB_TOKEN: github.userToken("maintainer"),
    DOCKET_DATA_DIR: directory,
  };

  const looked = await triage(`--issue ${repo.fullName}#${second.number} --json`, env);
  expect(JSON.parse(looked.stdout)).toMatchObject({ kind: "bug", duplicateOf: first.number });
  expect(looked.stderr).toContain(
    '--apply would add the label "Type: Defect", the label "printing", a comment.',
  );
  expect(writesTo(github)).toEqual([]);

  expect(await triage(`--issue ${repo.fullName}#${second.number} --apply`, env)).toMatchObject({
    exitCode: 0,
  });
  expect(second.labels).toEqual(["Type: Defect", "printing"]);
  expect(second.comments).toMatchObject([{ body: expect.stringContaining(`duplicate of #${first.number}`) }]);
});
