import {
  type CheckChanges,
  createCheckRun,
  createStatus,
  type DeploymentDraft,
  reportDeployment,
  type StatusDraft,
  updateCheckRun,
} from "#demo/github/actions/checks.ts";
import { finishJob, type JobResult, startWorkflow } from "#demo/github/actions/workflows.ts";
import { checkRunsAt, nextId } from "#demo/github/records.ts";
import { found } from "#demo/github/refusal.ts";
import type { Repo, RequiredCheck, Ruleset, WorkflowRun } from "#demo/github/state.ts";
import { act, type By } from "./actor.ts";

interface Requirement {
  /** The default branch by default. */
  branch?: string;
  checks: (string | RequiredCheck)[];
}

/** A repository's rules, and the services that report on its commits. Each `ref` is a branch or a sha. */
export function ciHandle(repo: Repo) {
  const { site } = repo;
  const commit = (ref: string) => found(repo.git.resolve(ref), `There is no commit ${ref}.`);
  const required = ({ branch = repo.defaultBranch, checks }: Requirement) => ({
    branch,
    checks: checks.map((check) => (typeof check === "string" ? { context: check } : check)),
  });
  const runHandle = (run: WorkflowRun) => ({
    id: run.id,
    sha: run.sha,
    get attempt() {
      return run.attempt;
    },
    finishJob: (name: string, result: JobResult) =>
      act(site, {}, (by) => finishJob(repo, by, run, name, result)),
  });

  return {
    protect(requirement: Requirement) {
      const { branch, checks } = required(requirement);
      repo.protection.set(branch, checks);
    },
    addRuleset(ruleset: Requirement & Partial<Pick<Ruleset, "enforcement">>) {
      repo.rulesets.push({
        id: nextId(),
        enforcement: ruleset.enforcement ?? "active",
        ...required(ruleset),
      });
    },

    /** The latest check run of each App and name, the product's own included. */
    checkRuns: (ref: string) =>
      checkRunsAt(repo, commit(ref)).map(({ id, bot, name, status, conclusion, output, detailsUrl }) => {
        return { id, author: bot.login, name, status, conclusion, output, detailsUrl };
      }),
    /** Updates that App's unfinished check run of this name, or else starts a new one. */
    check: (ref: string, { by = "ci[bot]", ...draft }: CheckChanges & { name: string } & By) =>
      act(site, { by }, (bot) => {
        const sha = commit(ref);
        const open = checkRunsAt(repo, sha).find(
          (each) => each.bot === bot && each.name === draft.name && !each.conclusion,
        );
        if (open) updateCheckRun(repo, open, draft);
        else createCheckRun(repo, bot, sha, draft);
      }),
    status: (ref: string, { by = "ci[bot]", ...draft }: StatusDraft & By) =>
      act(site, { by }, (bot) => createStatus(repo, bot, commit(ref), draft)),
    deploy: (ref: string, { by = "vercel[bot]", ...draft }: DeploymentDraft & By) =>
      act(site, { by }, (bot) => reportDeployment(repo, bot, commit(ref), draft)),

    get workflowRuns() {
      return repo.workflowRuns.map(runHandle);
    },
    /** A job whose result is null, like one that is run again, waits for `finishJob`. */
    runWorkflow: (ref: string, jobs: Record<string, JobResult | null>, name = "CI") =>
      act(site, {}, (by) => {
        const run = startWorkflow(repo, by, commit(ref), name, Object.keys(jobs));
        for (const [job, result] of Object.entries(jobs)) if (result) finishJob(repo, by, run, job, result);
        return runHandle(run);
      }),
  };
}
