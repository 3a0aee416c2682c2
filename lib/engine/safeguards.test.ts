/** Ways in which bots like this one have failed their users, and that no feature's own tests reach. */
import { expect, onTestFinished } from "vitest";
import { candidates, ledger } from "#db/schema.ts";
import { startLinear } from "#demo/linear.ts";
import { call, purposeOf } from "#demo/playbook.ts";
import { findRepository } from "#lib/cases/repositories.ts";
import { decideHold } from "#lib/intake/actions.ts";
import { readHolds } from "#lib/views/holds.ts";
import { settings, test } from "#testing/docket.ts";
import { editFix, files, fixes, fixText, report, submitFix, writeFailingTest } from "#testing/library.ts";
import { answer, git } from "#testing/pulls.ts";

test("Docket's own comment starts nothing, and a login that is no user has no permission", async ({
  repo,
  docket,
  model,
}) => {
  const issue = await repo.openIssue(report);
  await issue.comment("@docket-demo fix", { by: "docket-demo[bot]" });
  await docket.settle();
  expect(await docket.statusOf(issue)).toBe("awaiting-approval");
  expect(model.asked.map(purposeOf)).toEqual(["triage"]);
  expect(issue.comments).toHaveLength(2);

  const forge = docket.forge(await findRepository(docket.db, repo.id));
  const may = (login) => forge.canWrite({ login });
  expect(await Promise.all(["maintainer", "Copilot", "demo-org"].map(may))).toEqual([true, false, false]);
});

test("only the newest candidate is published, signed and on any default branch, and a commented review is heard", async ({
  github,
  docket,
  model,
}) => {
  const repo = await github.createRepo({ name: "library", files, defaultBranch: "trunk" });
  model.author = fixes;
  const issue = await repo.openIssue(report);
  await issue.comment("@docket-demo fix");
  // The first candidate is a commit already when its push fails, and the maintainer starts again.
  const outage = github.intercept(/^POST .*git\/refs$/, {
    status: 502,
    async before() {
      answer(model, /document it/, [
        writeFailingTest,
        editFix,
        call("write", { path: "NEWER.md", content: "abs is documented.\n" }),
        call("submit", { ...fixText, title: "Fix and document abs" }),
      ]);
      await issue.comment("@docket-demo stop");
      await issue.comment("@docket-demo fix and document it");
    },
  });
  await docket.settle();

  expect([outage.fired, repo.pulls.length]).toEqual([true, 1]);
  const [pull] = repo.pulls;
  expect(git(repo, "log", "--format=%s", `trunk..${pull.headSha}`)).toBe("Fix and document abs");
  expect(git(repo, "show", `${pull.headSha}:NEWER.md`)).toBe("abs is documented.");
  const { request, at } = docket
    .forge(await findRepository(docket.db, repo.id))
    .connect({ contents: "read" });
  const commit = { ...at, commit_sha: pull.headSha };
  const { data } = await request("GET /repos/{owner}/{repo}/git/commits/{commit_sha}", commit);
  expect(data.verification.verified).toBe(true);

  model.author = [];
  await pull.review({ state: "COMMENTED", body: "Please cover zero too." });
  await docket.settle();
  expect(model.heard()).toContain("Please cover zero too.");
});

test("an approval shows the whole of a long write, and that is what is sent", async ({
  repo,
  docket,
  model,
}) => {
  const linear = await startLinear();
  onTestFinished(() => linear.close());
  Object.assign(docket.env.variables, linear.env, { DOCKET_LINEAR_REPOS: "demo-org/*" });
  await repo.commit(settings("connectors: [linear]"));
  const description = `${"An innocent opening. ".repeat(400)}The part that matters.`;
  const input = { team: "ENG", title: "Long", description };
  model.author = [
    call("connector", { service: "linear", operation: "create_issue", input }),
    call("ask_reporter", { question: "Which number?" }),
  ];
  const issue = await repo.openIssue(report);
  await issue.comment("@docket-demo fix");
  await docket.settle();

  const { id } = await docket.caseOf(issue);
  const [hold] = await readHolds(docket.db, id, await docket.factsOf(issue));
  expect(hold.fields).toContainEqual(["request.input.description", description]);
  await decideHold(docket, id, { by: "maintainer", holdId: hold.id, decision: "released" });
  await docket.settle();
  expect(linear.issues.at(-1).description).toBe(description);
});

test("a fix that spends the last of the budget is still proven, and a tree that is not the proven one is never pushed", async ({
  repo,
  docket,
  model,
}) => {
  const issue = await repo.openIssue(report);
  async function spendAllAndSubmit() {
    const { id: caseId } = await docket.caseOf(issue);
    const row = { repositoryId: repo.id, caseId, purpose: "author", usd: 10, estimated: false };
    await docket.db.insert(ledger).values(row);
    return submitFix;
  }
  model.author = [writeFailingTest, editFix, spendAllAndSubmit];
  await issue.addLabel("docket");
  await docket.settle();
  expect(await docket.caseOf(issue)).toMatchObject({ status: "budget-spent", verdict: "proven" });

  const [{ files }] = await docket.db.select().from(candidates);
  await docket.db.update(candidates).set({ files: files.map((file) => ({ ...file, mode: "100755" })) });
  const asked = model.asked.length;
  await issue.comment("@docket-demo budget 5");
  await docket.settle();
  expect(model.asked.slice(asked).map(purposeOf)).toEqual(["comparison"]);
  expect(issue.comments[0].body).toMatch(/GitHub built tree \w+, and the proof is for \w+/);
  expect(repo.branches).toEqual(["main"]);
});

test("a model that stays down ends with a maintainer, and not at work for ever", async ({
  repo,
  docket,
  model,
}) => {
  model.author = { status: 500 };
  const issue = await repo.openIssue(report);
  await issue.addLabel("docket");
  await docket.settle();

  expect(await docket.caseOf(issue)).toMatchObject({ status: "handed-off", group: "needs-maintainer" });
  expect(model.asked.filter((request) => purposeOf(request) === "author")).toHaveLength(8);
});

test("a change of thousands of files is refused by their number", async ({ repo, docket, model }) => {
  await repo.commit(settings("maxPatchKb: 4000"));
  model.author = [
    call("bash", { command: "mkdir made && cd made && seq 2000 | xargs touch" }),
    call("submit", fixText),
    call("decline", { reason: "Too large." }),
  ];
  await (await repo.openIssue(report)).comment("@docket-demo fix");
  await docket.settle();

  expect(model.heard()).toContain("Refused. The patch changes 2000 files, and the limit is 50.");
});
