import { Octokit } from "@octokit/core";
import { execa } from "execa";
import { expect } from "vitest";
import { at, test } from "#demo/github/fixture.ts";

const COMMENTS = "/repos/{owner}/{repo}/issues/{issue_number}/comments";
const first = { ...at, issue_number: 1 };

test("a narrowed token does only what it was narrowed to", async ({ stage: { github, app, repo } }) => {
  await github.createRepo({ name: "hidden", private: true, files: {} });
  await repo.openIssue({ by: "reporter", title: "Drops a dash" });
  const mint = (permissions: object) =>
    app.octokit.request("POST /app/installations/{installation_id}/access_tokens", {
      installation_id: repo.installationId,
      repository_ids: [repo.id],
      permissions,
    });
  const reader = new Octokit({
    baseUrl: github.env.GITHUB_API_URL,
    auth: (await mint({ issues: "read" })).data.token,
  });

  expect((await reader.request(`GET /repositories/${repo.id}/issues/1`)).data.title).toBe("Drops a dash");
  expect(github.requests.at(-1)?.token).toMatchObject({
    repositoryIds: [repo.id],
    permissions: { issues: "read" },
  });
  await expect(reader.request(`POST ${COMMENTS}`, { ...first, body: "x" })).rejects.toMatchObject({
    status: 403,
  });
  await expect(reader.request("GET /repos/demo-org/hidden")).rejects.toMatchObject({ status: 404 });
  github.setAppPermissions({ checks: null });
  await expect(mint({ checks: "write" })).rejects.toMatchObject({ status: 422 });
  await expect(reader.request("GET /app")).rejects.toMatchObject({ status: 401 });
  github.expireTokens();
  await expect(reader.request("GET /repos/demo-org/parser")).rejects.toMatchObject({ status: 401 });
});

test("comments are paged, limited in size and free to re-read", async ({ stage: { repo, octokit } }) => {
  const issue = await repo.openIssue({ by: "reporter", title: "Drops a dash" });
  for (const body of ["a", "b"]) await issue.comment(body, { by: "reporter" });
  const { data: own } = await octokit.request(`POST ${COMMENTS}`, { ...first, body: "c" });
  await octokit.request("PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}", {
    ...at,
    comment_id: own.id,
    body: "d",
  });

  const all = await octokit.paginate(`GET ${COMMENTS}`, { ...first, per_page: 2 });
  expect(all.map((each) => [each.body, each.performed_via_github_app?.slug])).toEqual([
    ["a", undefined],
    ["b", undefined],
    ["d", "docket-demo"],
  ]);
  await expect(octokit.request(`POST ${COMMENTS}`, { ...first, body: "x".repeat(65_537) })).rejects.toThrow(
    "too long",
  );

  const { headers } = await octokit.request(`GET ${COMMENTS}`, first);
  await expect(
    octokit.request(`GET ${COMMENTS}`, { ...first, headers: { "if-none-match": headers.etag } }),
  ).rejects.toMatchObject({
    status: 304,
    response: { headers: { "x-ratelimit-remaining": headers["x-ratelimit-remaining"] } },
  });
});

test("an unknown label is created, and removing an absent one fails", async ({
  stage: { repo, octokit },
}) => {
  const issue = await repo.openIssue({ by: "reporter", title: "Drops a dash" });
  const label = { ...first, name: "area/a b:c" };
  const remove = () =>
    octokit.request("DELETE /repos/{owner}/{repo}/issues/{issue_number}/labels/{name}", label);
  await octokit.request("POST /repos/{owner}/{repo}/issues/{issue_number}/labels", {
    ...first,
    labels: ["BUG", label.name],
  });
  await remove();

  expect([issue.labels, repo.labels]).toEqual([["bug"], ["bug", label.name]]);
  await expect(remove()).rejects.toMatchObject({ status: 404 });
});

test("a role shows under its legacy name and its exact one", async ({ stage: { octokit } }) => {
  const ask = async (username: string) =>
    (
      await octokit.request("GET /repos/{owner}/{repo}/collaborators/{username}/permission", {
        ...at,
        username,
      })
    ).data;
  expect(await ask("triager")).toMatchObject({ permission: "read", role_name: "triage" });
  expect(await ask("outsider")).toMatchObject({ permission: "read", role_name: "read" });
  await expect(ask("nobody")).rejects.toMatchObject({ status: 404 });
});

test("branches, contents and comparisons come from git", async ({ stage: { repo, octokit } }) => {
  const branch = "fix/#1+a,b@c";
  const start = repo.head();
  const sha = await repo.commit({ branch, files: { "index.js": "two\n", "docs/a.md": null, "b.md": "a\n" } });
  await repo.commit({ files: { "other.js": "" } });

  expect(
    (await octokit.request("GET /repos/{owner}/{repo}/branches/{branch}", { ...at, branch })).data.commit.sha,
  ).toBe(sha);
  const read = (path: string, ref: string) =>
    octokit.request("GET /repos/{owner}/{repo}/contents/{path}", {
      ...at,
      path,
      ref,
      mediaType: { format: "raw" },
    });
  expect((await read("docs/a.md", "main")).data).toBe("a\n");
  await expect(read("docs/a.md", branch)).rejects.toMatchObject({ status: 404 });
  const { data } = await octokit.request("GET /repos/{owner}/{repo}/compare/{basehead}", {
    ...at,
    basehead: `main...${branch}`,
  });
  expect(data).toMatchObject({ status: "diverged", merge_base_commit: { sha: start } });
  expect(data.files).toMatchObject([
    { filename: "b.md", previous_filename: "docs/a.md", status: "renamed" },
    { filename: "index.js", patch: "@@ -1 +1 @@\n-one\n+two" },
  ]);
});

test("git fetches a private repository by sha, and only with a token", async ({
  stage: { github, repo, directory },
}) => {
  const old = repo.head();
  await repo.commit({ files: { "index.js": "two\n" } });
  await repo.setPrivate();
  const git = execa({ cwd: directory, env: { GIT_TERMINAL_PROMPT: "0" } });
  const signedIn = repo.cloneUrl.replace("//", `//x-access-token:${github.userToken("maintainer")}@`);
  await git`git init`;

  await expect(git`git -c credential.helper= fetch ${repo.cloneUrl}`).rejects.toThrow(
    "could not read Username",
  );
  await git`git -c credential.helper= fetch --depth=1 ${signedIn} ${old}`;
  expect((await git`git show ${old}:index.js`).stdout).toBe("one");
});

test("a renamed repository and a transferred issue redirect", async ({
  stage: { github, repo, octokit },
}) => {
  const other = await github.createRepo({ name: "other" });
  await other.openIssue({ by: "reporter", title: "Earlier" });
  await (await repo.openIssue({ by: "reporter", title: "Misfiled" })).transfer(other);
  await repo.rename("lexer");

  const { data } = await octokit.request("GET /repos/{owner}/{repo}/issues/{issue_number}", first);
  expect(data).toMatchObject({ title: "Misfiled", number: 2 });
  expect(github.requests.slice(-3).map(({ status }) => status)).toEqual([301, 301, 200]);
});

test("a fault strikes once, before or after the write", async ({ stage: { github, repo, octokit } }) => {
  const issue = await repo.openIssue({ by: "reporter", title: "Drops a dash" });
  const post = (body: string) => octokit.request(`POST ${COMMENTS}`, { ...first, body });
  const counts: number[] = [];
  const count = () => counts.push(issue.comments.length);
  github.intercept(/^POST .*comments$/, { status: 403, headers: { "retry-after": "7" } });
  github.intercept(({ body }) => body.includes("lost"), { before: count, after: count, drop: true });

  await expect(post("refused")).rejects.toMatchObject({ response: { headers: { "retry-after": "7" } } });
  await expect(post("lost")).rejects.toThrow("other side closed");
  await post("kept");
  expect(issue.comments.map(({ body }) => body)).toEqual(["lost", "kept"]);
  expect(counts).toEqual([0, 1]);
});
