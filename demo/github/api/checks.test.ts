import { expect } from "vitest";
import { test } from "#demo/github/fixture.ts";

const REPO = "/repos/demo-org/parser";

test("requirements, statuses and deployments are read from their own endpoints", async ({
  stage: { repo, octokit },
}) => {
  const get = async (path: string) => (await octokit.request(`GET ${REPO}/${path}`)).data;
  repo.ci.protect({ checks: ["test"] });
  repo.ci.addRuleset({ checks: [{ context: "lint", appId: 15368 }] });
  repo.ci.addRuleset({ checks: ["trial"], enforcement: "evaluate" });
  expect((await get("branches/main")).protection.required_status_checks.contexts).toEqual(["test"]);
  expect(await get("rules/branches/main")).toMatchObject([
    { parameters: { required_status_checks: [{ context: "lint", integration_id: 15368 }] } },
  ]);
  await expect(get("branches/main/protection")).rejects.toMatchObject({ status: 403 });

  expect((await get("commits/main/status")).state).toBe("pending");
  for (const state of ["failure", "success"] as const)
    await repo.ci.status("main", { context: "test", state });
  expect(await get("commits/heads/main/status")).toMatchObject({ state: "success", total_count: 1 });

  await repo.ci.deploy("main", { url: "https://preview.example" });
  const [deployment] = await get(`deployments?sha=${repo.head()}`);
  expect(await get(`deployments/${deployment.id}/statuses`)).toMatchObject([
    { environment_url: "https://preview.example" },
  ]);
});

test("a completed check run stays completed, and its summary is limited in bytes", async ({
  stage: { repo, octokit },
}) => {
  const { data } = await octokit.request(`POST ${REPO}/check-runs`, {
    name: "Docket",
    head_sha: repo.head(),
    status: "in_progress",
  });
  const update = (changes: Record<string, unknown>) =>
    octokit.request(`PATCH ${REPO}/check-runs/${data.id}`, changes);
  await update({ conclusion: "neutral" });
  await update({ status: "in_progress" });

  expect(repo.ci.checkRuns("main")).toMatchObject([
    { author: "docket-demo[bot]", status: "completed", conclusion: "neutral" },
  ]);
  await expect(update({ output: { title: "Long", summary: "é".repeat(40_000) } })).rejects.toThrow(
    "bytesize",
  );
});

test("a failed job has a log, and only it runs again", async ({ stage: { github, repo, octokit } }) => {
  const run = await repo.ci.runWorkflow("main", {
    lint: { conclusion: "success" },
    test: { conclusion: "failure", log: "502\n" },
  });
  const jobs = async () => (await octokit.request(`GET ${REPO}/actions/runs/${run.id}/jobs`)).data.jobs;
  const rerun = () => octokit.request(`POST ${REPO}/actions/runs/${run.id}/rerun-failed-jobs`);
  const [, failed] = await jobs();
  expect((await octokit.request(`GET ${REPO}/actions/jobs/${failed.id}/logs`)).data).toMatch(
    /^\d{4}-\S+Z 502\n$/,
  );
  expect(github.requests.at(-1)?.status).toBe(302);

  const finished = new Promise((resolve) => {
    github.watch(
      ({ event, action }) =>
        event === "workflow_run" &&
        action === "in_progress" &&
        resolve(run.finishJob("test", { conclusion: "success" })),
    );
  });
  await rerun();
  await finished;
  expect(await jobs()).toMatchObject([{ run_attempt: 1 }, { run_attempt: 2, conclusion: "success" }]);
  await expect(rerun()).rejects.toMatchObject({ status: 403 });
});
