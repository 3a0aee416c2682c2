import { expect } from "vitest";
import { at, test } from "./fixture.ts";

test("people's actions and the App's own writes arrive signed", async ({
  stage: { github, repo, octokit, heard },
}) => {
  const issue = await repo.openIssue({ by: "reporter", title: "Drops a dash", labels: ["bug"] });
  expect(heard).toEqual(["issues.opened by reporter", "issues.labeled by reporter"]);

  await octokit.request("POST /repos/{owner}/{repo}/issues/{issue_number}/comments", {
    ...at,
    issue_number: 1,
    body: "Seen",
  });
  await issue.close();
  await repo.uninstall();
  await issue.reopen();
  await github.idle();
  expect(heard.slice(2)).toEqual([
    "issue_comment.created by docket-demo[bot]",
    "issues.closed by maintainer",
    "installation.deleted by maintainer",
  ]);
});

test("held deliveries can be dropped, repeated and reordered", async ({ stage: { github, repo, heard } }) => {
  github.holdWebhooks();
  await (await repo.openIssue({ by: "reporter", title: "Drops a dash", labels: ["bug"] })).close();
  expect(heard).toEqual([]);

  await github.releaseWebhooks((held) => [...held.slice(1).reverse(), ...held.slice(2)]);
  expect(heard).toEqual([
    "issues.closed by maintainer",
    "issues.labeled by reporter",
    "issues.closed by maintainer",
  ]);
});

test("a failed delivery waits until the App asks for it again", async ({
  stage: { github, app, repo, heard, receiver },
}) => {
  github.webhookUrl = `${github.url}/api/v3/nowhere`;
  await repo.openIssue({ by: "reporter", title: "Drops a dash" });
  github.webhookUrl = receiver.url;

  const { data } = await app.octokit.request("GET /app/hook/deliveries", { status: "failure" });
  expect([heard, data]).toMatchObject([[], [{ event: "issues", status_code: 404 }]]);
  await app.octokit.request(`POST /app/hook/deliveries/${data[0]?.id}/attempts`);
  await github.idle();
  expect(heard).toEqual(["issues.opened by reporter"]);
});
