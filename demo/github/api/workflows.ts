import { type Context, Hono } from "hono";
import { sign, verify } from "hono/jwt";
import { rerunFailedJobs } from "#demo/github/actions/workflows.ts";
import { currentJobs, jobJson, workflowRunJson } from "#demo/github/shapes/checks.ts";
import type { Repo } from "#demo/github/state.ts";
import { requireRead, writer } from "./access.ts";
import { byId, page, type RepoEnv, type SiteEnv } from "./http.ts";

export const workflows = new Hono<RepoEnv>();

export const jobsOf = (repo: Repo) =>
  repo.workflowRuns.flatMap((run) => run.jobs.map((job) => ({ id: job.check.id, run, job })));

workflows.get("/actions/*", async (c, next) => {
  requireRead(c.var, "actions");
  await next();
});

workflows.get("/actions/runs", (c) => {
  const { repo } = c.var;
  const runs = repo.workflowRuns.filter(({ sha }) => (c.req.query("head_sha") ?? sha) === sha).reverse();
  return c.json({
    total_count: runs.length,
    workflow_runs: page(c, runs).map((run) => workflowRunJson(repo, run)),
  });
});

workflows.get("/actions/runs/:id", (c) =>
  c.json(workflowRunJson(c.var.repo, byId(c, c.var.repo.workflowRuns))),
);

workflows.get("/actions/runs/:id/jobs", (c) => {
  const run = byId(c, c.var.repo.workflowRuns);
  const jobs = c.req.query("filter") === "all" ? run.jobs : currentJobs(run);
  return c.json({
    total_count: jobs.length,
    jobs: page(c, jobs).map((job) => jobJson(c.var.repo, run, job)),
  });
});

workflows.post("/actions/runs/:id/rerun-failed-jobs", (c) => {
  rerunFailedJobs(c.var.repo, writer(c.var, "actions"), byId(c, c.var.repo.workflowRuns));
  return c.json({}, 201);
});

workflows.get("/actions/jobs/:id", (c) => {
  const { run, job } = byId(c, jobsOf(c.var.repo));
  return c.json(jobJson(c.var.repo, run, job));
});

workflows.get("/actions/jobs/:id/logs", async (c) => {
  const { site, repo } = c.var;
  const { id } = byId(
    c,
    jobsOf(repo).filter(({ job }) => job.check.conclusion),
  );
  const ticket = await sign({ id, exp: Math.floor(Date.now() / 1000) + 60 }, site.app.clientSecret, "HS256");
  return c.redirect(`${site.url}/_logs/${ticket}`, 302);
});

/** Where the redirect leads: an address that needs no token and works for a minute. */
export async function downloadLog(c: Context<SiteEnv>) {
  const { site } = c.var;
  const ticket = await verify(c.req.param("ticket") ?? "", site.app.clientSecret, "HS256").catch(
    () => undefined,
  );
  const match = site.repos.flatMap(jobsOf).find(({ id }) => id === ticket?.id);
  return match ? c.text(match.job.log) : c.text("This address has expired.", 403);
}
