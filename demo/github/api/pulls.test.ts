import { expect } from "vitest";
import { at, test } from "#demo/github/fixture.ts";

const PULLS = "/repos/{owner}/{repo}/pulls";

test("a pull request is opened once, conflicts, and closes its issue on merge", async ({
  stage: { repo, octokit, heard },
}) => {
  const issue = await repo.openIssue({ by: "reporter", title: "Drops a dash" });
  const sha = await repo.commit({ branch: "fix", files: { "index.js": "two\n" } });
  const open = () =>
    octokit.request(`POST ${PULLS}`, { ...at, title: "Fix", body: "Fixes #1", head: "fix", base: "main" });
  const mergeable = async () => (await octokit.request(`GET ${PULLS}/2`, at)).data.mergeable;
  await open();
  await expect(open()).rejects.toThrow("A pull request already exists for demo-org:fix");
  expect((await octokit.request(`GET ${PULLS}`, { ...at, head: "demo-org:other" })).data).toEqual([]);
  expect((await octokit.request(`GET /repos/{owner}/{repo}/commits/${sha}/pulls`, at)).data).toMatchObject([
    { number: 2 },
  ]);
  expect([await mergeable(), await mergeable()]).toEqual([null, true]);

  await repo.commit({ files: { "index.js": "three\n" } });
  expect([await mergeable(), await mergeable()]).toEqual([null, false]);
  await expect(repo.pull(2).merge()).rejects.toThrow("not mergeable");

  await repo.commit({ branch: "fix", from: "main", files: { "index.js": "four\n" } });
  expect((await octokit.request(`GET ${PULLS}/2/files`, at)).data).toMatchObject([
    { patch: "@@ -1 +1 @@\n-three\n+four" },
  ]);
  expect(await repo.pull(2).merge()).toBe(repo.head());
  expect(issue.state).toBe("closed");
  expect(heard.slice(-4).map((line) => line.split(" ")[0])).toEqual([
    "pull_request.synchronize",
    "pull_request.closed",
    "push",
    "issues.closed",
  ]);
});

test("a fork's commits reach the base repository, and its checks name no pull request", async ({
  stage: { repo, octokit },
}) => {
  const fork = await repo.fork({ by: "outsider" });
  await fork.commit({ by: "outsider", branch: "fix", files: { "a.js": "" } });
  await repo.openPull({ by: "outsider", title: "Fix", head: "outsider:fix" });
  const sha = await fork.commit({ by: "outsider", branch: "fix", files: { "b.js": "" } });
  await repo.ci.check(sha, { name: "test", conclusion: "success" });

  expect(repo.head("refs/pull/1/head")).toBe(sha);
  expect((await octokit.request("GET /repos/outsider/parser")).data.parent.id).toBe(repo.id);
  expect(
    (await octokit.request(`GET /repos/{owner}/{repo}/commits/${sha}/check-runs`, at)).data.check_runs,
  ).toMatchObject([{ name: "test", pull_requests: [] }]);
});

test("a review is answered in its thread and dismissed", async ({ stage: { github, repo, octokit } }) => {
  await repo.commit({ branch: "fix", files: { "index.js": "two\n" } });
  const pull = await repo.openPull({ by: "triager", title: "Fix", head: "fix" });
  await octokit.request(`POST ${PULLS}/1/requested_reviewers`, { ...at, reviewers: ["maintainer"] });
  expect(pull.requestedReviewers).toEqual(["maintainer"]);
  const review = await pull.review({
    state: "CHANGES_REQUESTED",
    comments: [{ path: "index.js", line: 1, body: "Why?" }],
  });
  expect(pull.requestedReviewers).toEqual([]);
  expect(github.deliveries.at(-2)?.body).toContain('"state":"changes_requested"');

  const reply = (id?: number) =>
    octokit.request(`POST ${PULLS}/1/comments/${id}/replies`, { ...at, body: "Because." });
  const { data: answer } = await reply(review.comments[0]?.id);
  await expect(reply(answer.id)).rejects.toMatchObject({ status: 422 });
  await pull.dismissReview(review.id);
  expect((await octokit.request(`GET ${PULLS}/1/reviews`, at)).data).toMatchObject([
    { state: "DISMISSED" },
    { state: "COMMENTED", body: "" },
  ]);
});
