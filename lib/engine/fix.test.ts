import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { call, json } from "#demo/playbook.ts";
import { decideHold } from "#lib/intake/actions.ts";
import { settings, test, writesTo } from "#testing/docket.ts";
import {
  editFix,
  fixes,
  fixText,
  report,
  reproduces,
  submitFix,
  submitTest,
  writeFailingTest,
} from "#testing/library.ts";
import { git } from "#testing/pulls.ts";

async function askForFix({ repo, docket }) {
  const issue = await repo.openIssue(report);
  await issue.addLabel("docket");
  await docket.settle();
  return issue;
}

test("a proven fix becomes one pull request, whose tree is the candidate's", async ({
  repo,
  docket,
  model,
}) => {
  await repo.commit(settings("signOff: Library Bot <bot@example.com>\nareas:\n  maths: lib/**"));
  model.author = [
    call("plan", { steps: [{ text: "Fix abs", done: true }] }),
    writeFailingTest,
    editFix,
    call("submit", { ...fixText, fix: "It fixes #99 too, @someone." }),
  ];
  const issue = await askForFix({ repo, docket });

  const [pull, ...others] = repo.pulls;
  expect(others).toEqual([]);
  const { run } = await docket.factsOf(issue);
  expect(git(repo, "rev-parse", `${pull.headSha}^{tree}`)).toBe(run.published.proof.headTree);
  expect(git(repo, "rev-parse", `${pull.headSha}^`)).toBe(repo.head());
  expect(git(repo, "log", "-1", "--format=%B", pull.headSha)).toBe(
    "Negate negative numbers\n\nIt fixes # 99 too, @ someone.\n\nSigned-off-by: Library Bot <bot@example.com>",
  );
  expect(pull.body).toMatch(/^Fixes #1\.\n\n### Cause.*`#99`.*### Proof.*negates a negative number/s);
  expect(pull.labels).toEqual(expect.arrayContaining(["docket", "maths"]));
  expect(pull.comments).toMatchObject([{ body: expect.stringContaining("### Ready for review") }]);
  expect(issue.comments).toMatchObject([
    { body: expect.stringContaining("Docket opened #2") },
    { body: expect.stringContaining("@reporter, could you try the fix in #2") },
  ]);
  expect(await docket.caseOf(issue)).toMatchObject({
    group: "ready-for-review",
    verdict: "proven",
    pullRequest: 2,
  });
  expect(await docket.sandboxes.list()).toEqual([]);

  await pull.merge();
  await docket.settle();
  expect(await docket.statusOf(issue)).toBe("merged");
});

test("a lost sandbox is rebuilt with binaries, modes, symlinks, renames and deletions, after its token has expired", async ({
  repo,
  docket,
  model,
  github,
}) => {
  await repo.commit({ files: { "old name.txt": "text\r\n".repeat(50), "gone.txt": "bye\n" } });
  const command = `printf '\\0\\377\\376' > logo.txt; chmod +x lib/abs.js; ln -s README.md link
    mv 'old name.txt' 'nëw name.txt'; rm gone.txt; : > empty; git add -A; git commit -qm mine`;
  model.author = [
    writeFailingTest,
    call("bash", { command }),
    async () => {
      for (const name of await docket.sandboxes.list()) await docket.sandboxes.destroy(name);
      github.expireTokens();
      return editFix;
    },
    submitFix,
  ];
  const issue = await askForFix({ repo, docket });
  const [hold] = (await docket.factsOf(issue)).holds.open;
  expect(hold.screening).toMatchObject({
    verdict: "unexamined",
    warnings: [expect.stringContaining("logo.txt")],
  });
  await decideHold(docket, (await docket.caseOf(issue)).id, {
    by: "maintainer",
    holdId: hold.id,
    decision: "released",
  });
  await docket.settle();

  const head = repo.pulls[0].headSha;
  const changes = git(repo, "-c", "core.quotePath=false", "diff-tree", "-r", "-M", "--summary", "main", head);
  expect(changes.split("\n").map((line) => line.trim())).toEqual([
    "create mode 100644 empty",
    "delete mode 100644 gone.txt",
    "mode change 100644 => 100755 lib/abs.js",
    "create mode 120000 link",
    "create mode 100644 logo.txt",
    "rename old name.txt => nëw name.txt (100%)",
    "create mode 100644 test/negative.test.js",
  ]);
  expect(execFileSync("git", ["-C", repo.gitDirectory, "show", `${head}:logo.txt`])).toEqual(
    Buffer.from([0, 255, 254]),
  );
});

test("any other verdict goes back to the author with the evidence", async ({ repo, docket, model }) => {
  const careless = call("edit", { path: "lib/abs.js", old: "=> n", new: "=> -n" });
  const mended = call("edit", { path: "lib/abs.js", old: "=> -n", new: "=> Math.abs(n)" });
  model.author = [writeFailingTest, careless, submitFix, mended, submitFix];
  await askForFix({ repo, docket });

  expect(model.heard()).toMatch(/Verdict: breaks-others.*keeps a positive number/s);
  expect(git(repo, "show", `${repo.pulls[0].headSha}:lib/abs.js`)).toContain("Math.abs");
});

test("after three rejected submissions the case goes to a maintainer, whose comment resumes it", async ({
  repo,
  docket,
  model,
}) => {
  const idle = call("edit", { path: "README.md", old: "library", new: "Library" });
  model.author = [idle, submitFix, submitFix, submitFix, ...fixes];
  const issue = await askForFix({ repo, docket });
  expect(await docket.caseOf(issue)).toMatchObject({ status: "handed-off", verdict: "no-tests" });
  expect(issue.labels).toContain("docket:failed");

  await issue.comment("Write a test first.");
  await docket.settle();
  expect(model.heard()).toContain('<message from="maintainer" role="maintainer">\nWrite a test first.');
  expect(repo.pulls).toHaveLength(1);
  expect(issue.labels).not.toContain("docket:failed");
});

test("a doubt holds a proven candidate until a maintainer publishes it", async ({ repo, docket, model }) => {
  model.author = fixes;
  model.comparison = json({ reason: "The test is about another call.", matches: false });
  const issue = await askForFix({ repo, docket });
  expect(await docket.caseOf(issue)).toMatchObject({ status: "held", verdict: "proven" });
  expect(issue.comments[0].body).toContain("The test is about another call.");

  await issue.comment("@docket-demo publish", { by: "reporter" });
  await docket.settle();
  expect(repo.branches).toEqual(["main"]);

  await issue.comment("@docket-demo publish");
  await docket.settle();
  expect(repo.pulls[0].body).toContain("The test is about another call.");
});

test("an unproven change needs a maintainer, and its pull request says that it is unproven", async ({
  repo,
  docket,
  model,
}) => {
  model.author = [
    call("edit", { path: "README.md", old: "library", new: "Library" }),
    call("submit", { ...fixText, unproven: "Only the docs change." }),
  ];
  const issue = await askForFix({ repo, docket });
  expect(await docket.statusOf(issue)).toBe("held");
  expect(repo.pulls).toEqual([]);

  await issue.comment("@docket-demo publish");
  await docket.settle();
  expect(repo.pulls[0].body).toContain("**This change is unproven.**");
});

test("protected paths, the size cap and a required changeset are enforced", async ({
  repo,
  docket,
  model,
}) => {
  await repo.commit(settings("protectedPaths: vendor/\nmaxPatchKb: 2\nchangeset: .changeset/*.md"));
  const withFile = (path, bytes = 1) => [
    call("bash", {
      command: `git clean -fdq -e test; mkdir -p $(dirname ${path}); yes | head -c ${bytes} > ${path}`,
    }),
    submitFix,
  ];
  model.author = [
    writeFailingTest,
    editFix,
    ...[".github/workflows/ci.yml", "vendor/deep/x.js", "notes.md"].flatMap((path) => withFile(path)),
    ...withFile(".changeset/big.md", 3000),
    ...withFile(".changeset/abs.md"),
  ];
  await askForFix({ repo, docket });

  expect(model.heard().match(/^Refused\. .*/gm)).toEqual([
    "Refused. .github/workflows/ci.yml is protected, and Docket never changes it.",
    "Refused. vendor/deep/x.js is protected, and Docket never changes it.",
    "Refused. This repository requires a changeset: a file that matches .changeset/*.md.",
    "Refused. The patch is 6 KB, and the limit is 2 KB.",
  ]);
  expect(repo.pulls).toHaveLength(1);
});

test("a path that is protected while a candidate is held cannot be released", async ({
  repo,
  docket,
  model,
}) => {
  model.author = fixes;
  model.comparison = json({ reason: "Unsure.", matches: false });
  const issue = await askForFix({ repo, docket });
  await repo.commit(settings("protectedPaths: [lib]"));
  await issue.comment("@docket-demo publish");
  await docket.settle();

  expect(repo.branches).toEqual(["main"]);
  expect(issue.comments[0].body).toContain("lib/abs.js is protected");
});

test("the fix goes to the target branch, whatever its name", async ({ repo, docket, model }) => {
  const branch = "release/1.x+#2,@a";
  const base = await repo.commit({ branch, files: { "RELEASE.md": "1.x\n" } });
  await repo.commit(settings(`targetBranch: "${branch}"`));
  model.author = fixes;
  await askForFix({ repo, docket });

  expect(git(repo, "rev-parse", `${repo.pulls[0].headSha}^`)).toBe(base);
});

test("a reproduced case goes on to a fix in the same comment", async ({ repo, docket, model }) => {
  model.author = reproduces;
  const issue = await repo.openIssue(report);
  await issue.addLabel("docket:reproduce");
  await docket.settle();
  model.author = fixes;
  await issue.addLabel("docket");
  await docket.settle();

  expect(model.heard()).toContain("An earlier run reproduced the bug");
  expect(repo.pulls).toHaveLength(1);
  expect(issue.comments.filter(({ body }) => body.includes("docket:progress"))).toHaveLength(1);
});

test("a test alone is no fix", async ({ repo, docket, model }) => {
  model.author = [writeFailingTest, submitTest, call("hand_off", { reason: "I cannot find the cause." })];
  const issue = await askForFix({ repo, docket });

  expect(await docket.caseOf(issue)).toMatchObject({ status: "handed-off", verdict: "reproduced" });
  expect(issue.comments[0].body).toMatch(/I cannot find the cause.*negates a negative number/s);
  expect(repo.pulls).toEqual([]);
});

test("a dry run of a fix makes no branch", async ({ repo, docket, model, github }) => {
  await repo.commit(settings("dryRun: yes"));
  model.author = fixes;
  const issue = await askForFix({ repo, docket });

  expect(await docket.caseOf(issue)).toMatchObject({ status: "recorded", verdict: "proven" });
  expect(writesTo(github)).toEqual([]);
});

test("removing the label from the pull request stops the case", async ({ repo, docket, model }) => {
  model.author = fixes;
  const issue = await askForFix({ repo, docket });
  await repo.pulls[0].removeLabel("docket");
  await docket.settle();

  expect(await docket.statusOf(issue)).toBe("cancelled");
  expect([issue.labels, repo.pulls[0].labels]).toEqual([["bug"], []]);
});

test("every response from GitHub to a write is lost once, and still there is one of each", async ({
  repo,
  docket,
  model,
  github,
}) => {
  model.author = [call("reply", { text: "On it." }), ...fixes];
  const paths = [
    "issues/1/comments",
    "issues/2/comments",
    "issues/1/labels",
    "git/blobs",
    "git/trees",
    "git/commits",
    "git/refs",
    "pulls",
  ];
  const traps = paths.map((path) => github.intercept(new RegExp(`^POST .*/${path}$`), { drop: true }));
  traps.push(github.intercept(({ body }) => body.includes("On it."), { drop: true }));
  const issue = await repo.openIssue(report);
  await issue.comment("@docket-demo fix");
  await docket.settle();

  expect(traps.filter(({ fired }) => !fired)).toEqual([]);
  expect(repo.pulls).toHaveLength(1);
  expect(git(repo, "rev-list", "--count", `main..${repo.pulls[0].headSha}`)).toBe("1");
  expect(repo.pulls[0].comments).toHaveLength(1);
  expect(issue.comments.map(({ body }) => body.match(/docket:[a-z]+/)?.[0])).toEqual([
    undefined,
    "docket:progress",
    "docket:reply",
    "docket:try",
  ]);
});
