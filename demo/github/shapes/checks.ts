import { latestBy, pullsOf } from "#demo/github/records.ts";
import type { CheckRun, Deployment, Job, Repo, Status, WorkflowRun } from "#demo/github/state.ts";
import { appJson, htmlUrl, identity, userJson } from "./repos.ts";

/** Pull requests from forks are left out, so their checks can only be matched by sha. */
function pullsAt(repo: Repo, sha: string) {
  const side = ({ ref, sha }: { ref: string; sha: string }) => ({
    ref,
    sha,
    repo: { id: repo.id, name: repo.name },
  });
  return pullsOf(repo)
    .filter(({ closedAt, pull }) => !closedAt && pull.head.sha === sha && pull.head.repo === repo)
    .map(({ number, pull }) => ({ id: pull.id, number, head: side(pull.head), base: side(pull.base) }));
}

function progressJson(repo: Repo, check: CheckRun) {
  return {
    ...identity("CR", check.id),
    name: check.name,
    head_sha: check.sha,
    status: check.status,
    conclusion: check.conclusion,
    started_at: check.startedAt,
    completed_at: check.completedAt,
    html_url: `${htmlUrl(repo)}/commit/${check.sha}`,
  };
}

export function checkRunJson(repo: Repo, check: CheckRun) {
  return {
    ...progressJson(repo, check),
    details_url: check.detailsUrl,
    external_id: check.externalId,
    output: { title: null, summary: null, text: null, ...check.output, annotations_count: 0 },
    app: appJson(repo.site, check.bot),
    pull_requests: pullsAt(repo, check.sha),
  };
}

export function statusJson(repo: Repo, status: Status) {
  return {
    ...identity("SC", status.id),
    context: status.context,
    state: status.state,
    description: status.description,
    target_url: status.targetUrl,
    creator: userJson(repo.site, status.creator),
    created_at: status.createdAt,
    updated_at: status.createdAt,
  };
}

export function jobJson(repo: Repo, run: WorkflowRun, job: Job) {
  return {
    ...progressJson(repo, job.check),
    run_id: run.id,
    run_attempt: job.attempt,
    workflow_name: run.name,
    steps: job.steps.map((step, index) => ({ ...step, number: index + 1, status: "completed" })),
  };
}

export const currentJobs = (run: WorkflowRun) => latestBy(run.jobs, (job) => job.check.name);

export const hasFailed = ({ check }: Job) =>
  !["success", "skipped", "neutral"].includes(check.conclusion ?? "");

export const isFinished = (run: WorkflowRun) =>
  currentJobs(run).every(({ check }) => check.status === "completed");

export function workflowRunJson(repo: Repo, run: WorkflowRun) {
  const outcome = currentJobs(run).some(hasFailed) ? "failure" : "success";
  return {
    ...identity("WFR", run.id),
    name: run.name,
    event: "pull_request",
    head_sha: run.sha,
    run_attempt: run.attempt,
    status: isFinished(run) ? "completed" : "in_progress",
    conclusion: isFinished(run) ? outcome : null,
    pull_requests: pullsAt(repo, run.sha),
    html_url: `${htmlUrl(repo)}/commit/${run.sha}`,
    created_at: run.createdAt,
  };
}

export function deploymentJson(repo: Repo, { id, sha, environment, creator, createdAt }: Deployment) {
  const made = { creator: userJson(repo.site, creator), created_at: createdAt, updated_at: createdAt };
  return { ...identity("DE", id), sha, ref: sha, task: "deploy", environment, payload: {}, ...made };
}

export function deploymentStatusJson(
  repo: Repo,
  deployment: Deployment,
  status: Deployment["statuses"][number],
) {
  return {
    ...identity("DES", status.id),
    state: status.state,
    environment: deployment.environment,
    environment_url: status.url,
    target_url: status.url,
    creator: userJson(repo.site, deployment.creator),
    created_at: status.createdAt,
    updated_at: status.createdAt,
  };
}
