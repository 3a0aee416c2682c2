import { type Context, Hono } from "hono";
import { z } from "zod";
import { createCheckRun, updateCheckRun } from "#demo/github/actions/checks.ts";
import { checkRunsAt, statusesAt } from "#demo/github/records.ts";
import { Refusal } from "#demo/github/refusal.ts";
import {
  checkRunJson,
  deploymentJson,
  deploymentStatusJson,
  statusJson,
} from "#demo/github/shapes/checks.ts";
import { appIdOf } from "#demo/github/site.ts";
import type { Status } from "#demo/github/state.ts";
import { requireRead, writer } from "./access.ts";
import { byId, input, page, type RepoEnv } from "./http.ts";
import { commitOf } from "./repos.ts";

export const checks = new Hono<RepoEnv>();

const checkEdit = z.object({
  name: z.string().optional(),
  status: z.enum(["queued", "in_progress", "completed"]).optional(),
  conclusion: z
    .enum(["action_required", "cancelled", "failure", "neutral", "success", "skipped", "timed_out"])
    .optional(),
  details_url: z.url().optional(),
  external_id: z.string().optional(),
  output: z.object({ title: z.string(), summary: z.string(), text: z.string().optional() }).optional(),
});

function changesOf({
  name,
  status,
  conclusion,
  output,
  details_url,
  external_id,
}: z.infer<typeof checkEdit>) {
  return { name, status, conclusion, output, detailsUrl: details_url, externalId: external_id };
}

function checkWriter(c: Context<RepoEnv>) {
  const by = writer(c.var, "checks");
  if (by.type !== "Bot") throw new Refusal(403, "You must authenticate via a GitHub App.");
  return by;
}

checks.post("/check-runs", async (c) => {
  const { repo } = c.var;
  const by = checkWriter(c);
  const draft = await input(c, checkEdit.extend({ name: z.string(), head_sha: z.string().length(40) }));
  const check = createCheckRun(repo, by, commitOf(repo, draft.head_sha), {
    ...changesOf(draft),
    name: draft.name,
  });
  return c.json(checkRunJson(repo, check), 201);
});

checks.patch("/check-runs/:id", async (c) => {
  const check = byId(c, c.var.repo.checkRuns);
  if (check.bot !== checkWriter(c))
    throw new Refusal(403, "A check run can only be changed by the App that made it.");
  updateCheckRun(c.var.repo, check, changesOf(await input(c, checkEdit)));
  return c.json(checkRunJson(c.var.repo, check));
});

checks.get("/check-runs/:id", (c) => {
  requireRead(c.var, "checks");
  return c.json(checkRunJson(c.var.repo, byId(c, c.var.repo.checkRuns)));
});

checks.get("/commits/:ref{.+}/check-runs", (c) => {
  requireRead(c.var, "checks");
  const { repo } = c.var;
  const sha = commitOf(repo, c.req.param("ref"));
  const { filter, check_name, app_id, status } = c.req.query();
  const runs = (
    filter === "all" ? repo.checkRuns.filter((check) => check.sha === sha) : checkRunsAt(repo, sha)
  )
    .filter((check) => (check_name ?? check.name) === check.name && (status ?? check.status) === check.status)
    .filter((check) => !app_id || appIdOf(check.bot) === Number(app_id))
    .sort((a, b) => b.id - a.id);
  return c.json({
    total_count: runs.length,
    check_runs: page(c, runs).map((check) => checkRunJson(repo, check)),
  });
});

/** With no statuses at all the state is `pending`, even when every check run has passed. */
function combine(statuses: Status[]) {
  if (statuses.some(({ state }) => state === "failure" || state === "error")) return "failure";
  return statuses.length > 0 && statuses.every(({ state }) => state === "success") ? "success" : "pending";
}

checks.get("/commits/:ref{.+}/status", (c) => {
  requireRead(c.var, "statuses");
  const { repo } = c.var;
  const sha = commitOf(repo, c.req.param("ref"));
  const latest = statusesAt(repo, sha);
  const statuses = page(c, latest).map((status) => ({ ...statusJson(repo, status), creator: undefined }));
  return c.json({ state: combine(latest), sha, total_count: latest.length, statuses });
});

checks.get("/commits/:ref{.+}/statuses", (c) => {
  requireRead(c.var, "statuses");
  const { repo } = c.var;
  const sha = commitOf(repo, c.req.param("ref"));
  return c.json(
    page(c, repo.statuses.filter((status) => status.sha === sha).reverse()).map((each) =>
      statusJson(repo, each),
    ),
  );
});

checks.get("/deployments", (c) => {
  requireRead(c.var, "deployments");
  const { repo } = c.var;
  const { ref, sha = ref, environment } = c.req.query();
  const matching = repo.deployments.filter(
    (each) => (sha ?? each.sha) === each.sha && (environment ?? each.environment) === each.environment,
  );
  return c.json(page(c, matching.reverse()).map((each) => deploymentJson(repo, each)));
});

checks.get("/deployments/:id/statuses", (c) => {
  requireRead(c.var, "deployments");
  const deployment = byId(c, c.var.repo.deployments);
  return c.json(
    page(c, deployment.statuses.toReversed()).map((each) =>
      deploymentStatusJson(c.var.repo, deployment, each),
    ),
  );
});
