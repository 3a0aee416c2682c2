import { expect } from "vitest";
import { test } from "#demo/github/fixture.ts";

const submit = (url: string, fields: Record<string, string>, origin = new URL(url).origin) =>
  fetch(url, { method: "POST", body: new URLSearchParams(fields), headers: { origin } });

test("a visitor acts within the chosen account's role, and only from this site", async ({
  stage: { repo, heard },
}) => {
  const { url } = await submit(`${repo.url}/issues/new`, { as: "reporter", title: "Drops a dash" });
  expect((await submit(url, { as: "outsider", label: "bug" })).status).toBe(403);
  expect((await submit(url, { as: "maintainer", label: "bug" }, "https://elsewhere.example")).status).toBe(
    403,
  );
  await submit(url, { as: "triager", label: "bug" });
  await submit(url, { as: "reporter", do: "close", body: "Never mind" });

  expect(heard).toEqual([
    "issues.opened by reporter",
    "issues.labeled by triager",
    "issue_comment.created by reporter",
    "issues.closed by reporter",
  ]);
});

test("Markdown keeps tables and details, and loses scripts", async ({ stage: { repo } }) => {
  const body =
    '|a|\n|-|\n|b|\n\n<details><summary>Log</summary>\n\nsee #1\n`#2`\n\n</details>\n\n<script>x()</script><img onerror="x()">\n\n[link](javascript:x())';
  const issue = await repo.openIssue({ by: "reporter", title: "<script>", body });
  const page = await (await fetch(issue.url)).text();

  expect(page).toContain("<td>b</td>");
  expect(page).toContain(
    `<details><summary>Log</summary>\n<p>see <a href="${issue.url}">#1</a><br>\n<code>#2</code>`,
  );
  expect(page).not.toMatch(/<script|onerror|javascript:/);
});

test("a visitor sees the diff and checks, reviews and merges", async ({ stage: { repo } }) => {
  await repo.commit({ branch: "fix", files: { "index.js": "two\n" } });
  const pull = await repo.openPull({ by: "reporter", title: "Fix", head: "fix" });
  await repo.ci.runWorkflow("fix", { unit: { conclusion: "success" } });
  repo.ci.protect({ checks: ["unit"] });
  expect(await (await fetch(pull.url)).text()).toMatch(/\+two.*success.*unit \(required\)/s);

  await submit(pull.url, { as: "maintainer", do: "approve" });
  expect((await submit(pull.url, { as: "triager", do: "merge" })).status).toBe(403);
  await submit(pull.url, { as: "maintainer", do: "merge" });
  expect([pull.reviews[0]?.state, pull.merged]).toEqual(["APPROVED", true]);
});
