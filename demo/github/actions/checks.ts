import { fullName, nextId, timestamp } from "#demo/github/records.ts";
import { invalid } from "#demo/github/refusal.ts";
import {
  checkRunJson,
  deploymentJson,
  deploymentStatusJson,
  statusJson,
} from "#demo/github/shapes/checks.ts";
import type { Account, CheckRun, Repo, Status } from "#demo/github/state.ts";
import { announce } from "./announce.ts";

export type CheckChanges = Partial<
  Pick<CheckRun, "name" | "status" | "conclusion" | "detailsUrl" | "externalId" | "output">
>;

function apply(check: CheckRun, changes: CheckChanges) {
  if (changes.status === "completed" && !changes.conclusion)
    throw invalid("CheckRun", { code: "missing_field", field: "conclusion" });
  for (const field of ["summary", "text"] as const) {
    if (Buffer.byteLength(changes.output?.[field] ?? "") <= 65_535) continue;
    throw invalid("CheckRun", { field, message: `${field} exceeds a maximum bytesize of 65535` });
  }
  Object.assign(
    check,
    Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)),
  );
  // A conclusion completes a check run, and no later status reopens it: that takes a new run.
  if (check.conclusion)
    Object.assign(check, { status: "completed", completedAt: check.completedAt ?? timestamp() });
}

function announceCheck(repo: Repo, check: CheckRun, action: string) {
  announce(repo, "check_run", check.bot, { action, check_run: checkRunJson(repo, check) });
}

export function createCheckRun(
  repo: Repo,
  bot: Account,
  sha: string,
  draft: CheckChanges & { name: string; id?: number },
) {
  const check: CheckRun = {
    id: draft.id ?? nextId(),
    bot,
    sha,
    name: draft.name,
    status: "queued",
    conclusion: null,
    detailsUrl: null,
    externalId: "",
    output: null,
    startedAt: timestamp(),
    completedAt: null,
  };
  apply(check, draft);
  repo.checkRuns.push(check);
  announceCheck(repo, check, "created");
  if (check.conclusion) announceCheck(repo, check, "completed");
  return check;
}

export function updateCheckRun(repo: Repo, check: CheckRun, changes: CheckChanges) {
  apply(check, changes);
  if (changes.conclusion) announceCheck(repo, check, "completed");
}

export type StatusDraft = Pick<Status, "context" | "state"> & { description?: string; targetUrl?: string };

export function createStatus(repo: Repo, creator: Account, sha: string, draft: StatusDraft) {
  const { context, state, description = null, targetUrl = null } = draft;
  const status = {
    id: nextId(),
    creator,
    sha,
    context,
    state,
    description,
    targetUrl,
    createdAt: timestamp(),
  };
  repo.statuses.push(status);
  const { creator: _, ...shown } = statusJson(repo, status);
  announce(repo, "status", creator, { ...shown, sha, name: fullName(repo), commit: { sha }, branches: [] });
}

export interface DeploymentDraft {
  url: string;
  environment?: string;
  state?: "pending" | "in_progress" | "success" | "failure" | "error" | "inactive";
}

/** Adds a status to the commit's deployment in that environment, which the first status creates. */
export function reportDeployment(repo: Repo, creator: Account, sha: string, draft: DeploymentDraft) {
  const { url, environment = "Preview", state = "success" } = draft;
  const existing = repo.deployments.find((each) => each.sha === sha && each.environment === environment);
  const deployment = existing ?? {
    id: nextId(),
    creator,
    sha,
    environment,
    statuses: [],
    createdAt: timestamp(),
  };
  if (!existing) repo.deployments.push(deployment);
  const status = { id: nextId(), state, url, createdAt: timestamp() };
  deployment.statuses.push(status);
  announce(repo, "deployment_status", creator, {
    action: "created",
    deployment: deploymentJson(repo, deployment),
    deployment_status: deploymentStatusJson(repo, deployment, status),
  });
}
