import { account, nextId, timestamp } from "#demo/github/records.ts";
import { found, Refusal } from "#demo/github/refusal.ts";
import { currentJobs, hasFailed, isFinished, workflowRunJson } from "#demo/github/shapes/checks.ts";
import { htmlUrl } from "#demo/github/shapes/repos.ts";
import type { Account, Job, Repo, WorkflowRun } from "#demo/github/state.ts";
import { announce } from "./announce.ts";
import { createCheckRun, updateCheckRun } from "./checks.ts";

export interface JobResult {
  conclusion: "success" | "failure" | "cancelled" | "skipped" | "timed_out";
  /** By default the job is set up, and then one step ends as the job does. */
  steps?: Job["steps"];
  log?: string;
}

function announceRun(repo: Repo, by: Account, run: WorkflowRun, action: string) {
  announce(repo, "workflow_run", by, {
    action,
    workflow_run: workflowRunJson(repo, run),
    workflow: { name: run.name },
  });
}

function startJobs(repo: Repo, run: WorkflowRun, names: string[]) {
  const actions = account(repo.site, "github-actions[bot]");
  for (const name of names) {
    const id = nextId();
    const detailsUrl = `${htmlUrl(repo)}/actions/runs/${run.id}/job/${id}`;
    const check = createCheckRun(repo, actions, run.sha, { id, name, status: "in_progress", detailsUrl });
    run.jobs.push({ check, attempt: run.attempt, steps: [], log: "" });
  }
}

export function startWorkflow(
  repo: Repo,
  by: Account,
  sha: string,
  name: string,
  jobs: string[],
): WorkflowRun {
  const run: WorkflowRun = { id: nextId(), name, sha, attempt: 1, jobs: [], createdAt: timestamp() };
  repo.workflowRuns.push(run);
  startJobs(repo, run, jobs);
  announceRun(repo, by, run, "requested");
  return run;
}

export function finishJob(repo: Repo, by: Account, run: WorkflowRun, name: string, result: JobResult) {
  const running = currentJobs(run).find(({ check }) => check.name === name && !check.conclusion);
  const job = found(running, `No job named ${name} is running.`);
  const { conclusion, steps, log = "" } = result;
  job.steps = steps ?? [
    { name: "Set up job", conclusion: "success" },
    { name: `Run ${name}`, conclusion },
  ];
  job.log = log.replace(/^(?=.)/gm, `${new Date().toISOString().replace("Z", "0000Z")} `);
  updateCheckRun(repo, job.check, { conclusion });
  if (isFinished(run)) announceRun(repo, by, run, "completed");
}

export function rerunFailedJobs(repo: Repo, by: Account, run: WorkflowRun) {
  if (!isFinished(run)) throw new Refusal(403, "This workflow is already running");
  const failed = currentJobs(run).filter(hasFailed);
  if (failed.length === 0) throw new Refusal(403, "This workflow run cannot be retried");
  run.attempt++;
  startJobs(
    repo,
    run,
    failed.map(({ check }) => check.name),
  );
  announceRun(repo, by, run, "in_progress");
}
