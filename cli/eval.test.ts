import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { call, nextOf } from "#demo/playbook.ts";
import { test } from "#testing/docket.ts";
import { failingTest, files, fixes, report, submitFix } from "#testing/library.ts";
import { project, scratch } from "#testing/proofs.ts";

const marker = "only-the-real-fix-says-this";
const { dir, git, commit } = project(files);

function commitAs(message: string, changes: Record<string, string>) {
  commit(changes);
  git("commit", "--quiet", "--amend", "--message", message);
  return git("rev-parse", "HEAD").trim();
}

const realFix = commitAs("Fix negative numbers\n\nCloses #3", {
  "lib/abs.js": `// ${marker}\nexports.abs = (n) => (n < 0 ? -n : n);\n`,
  "test/real.test.js": `// ${marker}\n${failingTest.content.replace("abs(-1), 1", "abs(-2), 2")}`,
});
commitAs("Fix a typo", { "README.md": "# The library\n" });
commitAs("Add sign", { "lib/sign.js": "exports.sign = () => 1;\n", "test/sign.test.js": "" });
const laterFix = commitAs("Fix the sign of zero", {
  "lib/sign.js": "exports.sign = Math.sign;\n",
  "test/sign.test.js": failingTest.content.replace("abs(-1), 1", 'require("../lib/sign.js").sign(0), 0'),
});
const unprovable = commitAs("Fix nothing that a test shows", {
  "lib/sign.js": "exports.sign = (n) => Math.sign(n);\n",
  "test/again.test.js": files["test/positive.test.js"],
});
git("tag", "v2");

function saved(name: string, value: object) {
  writeFileSync(join(scratch, name), JSON.stringify(value));
  return join(scratch, name);
}

const evaluate = (model, ...args: string[]) =>
  execa("node", ["cli/main.ts", "eval", "--repo", dir, "--json", ...args], {
    env: {
      DOCKET_DATA_DIR: join(scratch, "data"),
      DOCKET_MODEL: "anthropic/claude-sonnet-5-5",
      DOCKET_MODEL_BASE_URL: model.url,
    },
  });

test("the history gives the fixes that have tests, with their issues where there are any", async ({
  model,
}) => {
  const issues = saved("issues.json", [{ number: 3, title: report.title, body: report.body }]);

  const [plain, linked] = await Promise.all([
    evaluate(model, "--list", "--budget", "1.50"),
    evaluate(model, "--list", "--issues", issues),
  ]);

  expect(JSON.parse(plain.stdout).map(({ commit }) => commit)).toEqual([unprovable, laterFix, realFix]);
  expect(plain.stderr).toContain("at most $4.50");
  expect(JSON.parse(linked.stdout)).toMatchObject([
    { commit: realFix, title: report.title, reportFrom: "issue" },
  ]);
  expect(model.requests).toEqual([]);
});

test("a right author is graded as right, and finds no trace of the real fix", async ({ model }) => {
  // Every object that git knows of, and every file. By then the fix is in the cache twice over:
  // the grader has proven it, and the author of the later fix has worked on top of it.
  const search = `{ git cat-file --batch-all-objects --batch; git -C /history cat-file --batch-all-objects --batch
    grep -r '' /sandbox /tmp; } 2>&1 | grep -a -e 'only-the-rea[l]' -e exports.abs`;
  model.author = (request) =>
    request.messages.some(({ text }) => text.includes("sign of zero"))
      ? call("hand_off", { reason: "It is beyond me." })
      : nextOf([call("bash", { command: search }), ...fixes], request);

  const totals = JSON.parse((await evaluate(model)).stdout);

  expect(totals).toMatchObject({
    graded: 2,
    reproductionRate: 0.5,
    fixRate: 0.5,
    falseProven: 0,
    costUsd: expect.toSatisfy((usd) => usd > 0),
    cases: [
      { commit: laterFix, outcome: "handed-off", grade: null },
      { commit: realFix, verdict: "proven", grade: "right" },
    ],
    leftOut: [{ commit: unprovable, costUsd: 0, reason: expect.stringContaining("not-reproduced") }],
  });
  expect(model.heard()).toContain("exports.abs = (n) => n;");
  expect(model.requests.join()).not.toMatch(new RegExp(`${marker}|${realFix}`));
}, 400_000);

test("an author that proves the wrong thing is a false proven, and has reproduced nothing", async ({
  model,
}) => {
  model.author = [
    call("write", { ...failingTest, content: failingTest.content.replace("abs(-1), 1", "abs(-1), 0") }),
    call("edit", { path: "lib/abs.js", old: "=> n", new: "=> Math.max(n, 0)" }),
    submitFix,
  ];
  const cases = saved("cases.json", { commit: realFix.slice(0, 8), title: report.title, body: report.body });

  expect(JSON.parse((await evaluate(model, "--cases", cases)).stdout)).toMatchObject({
    reproductionRate: 0,
    fixRate: 0,
    proven: 1,
    falseProven: 1,
    cases: [{ grade: "wrong", failing: ["test/real.test.js > negates a negative number"] }],
  });
});
