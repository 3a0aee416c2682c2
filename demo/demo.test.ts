import { expect } from "vitest";
import { test } from "#testing/docket.ts";
import { git } from "#testing/pulls.ts";
import { addColleagues } from "./colleagues.ts";
import { createSampleRepository } from "./sample-repository.ts";
import { samples } from "./samples.ts";
import { demoScript } from "./script.ts";

test("the demo's pull request meets a change request, an outage, a conflict and a preview, and gets ready", {
  timeout: 400_000,
}, async ({ github, docket, model }) => {
  Object.assign(model, { author: demoScript, triage: demoScript, comparison: demoScript });
  const repo = await createSampleRepository(github);
  await addColleagues(github, repo);
  const issue = await repo.openIssue({ by: "reporter", title: samples[0].title, body: samples[0].body });
  await issue.addLabel("docket");
  await docket.settle();

  const [pull] = repo.pulls;
  expect(await docket.caseOf(issue)).toMatchObject({ status: "ready-for-review", verdict: "proven" });
  expect((await docket.logOf(issue)).map(({ type }) => type)).toEqual(
    expect.arrayContaining(["reviewed", "rerun", "conflicted", "merged-in"]),
  );
  expect(git(repo, "rev-parse", `${pull.headSha}^{tree}`)).toBe(
    (await docket.factsOf(issue)).run.published.tree,
  );
  expect(git(repo, "show", `${pull.headSha}:index.js`)).toContain("!/^-./.test(next) // not another option");
  expect(issue.comments[1].body).toContain(`https://minimist-${pull.headSha.slice(0, 7)}.preview.example`);
});
