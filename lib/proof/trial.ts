/** One run of tests, in a workspace that nothing else has used. */

import { printable } from "#lib/config/printable.ts";
import type { Sandbox } from "#lib/sandbox/sandbox.ts";
import { read } from "#lib/workspace/shell.ts";
import type { Host, Step, WorkspaceRequest } from "#lib/workspace/types.ts";
import { notInstalled } from "#lib/workspace/unreachable.ts";
import { startWorkspace, stepWorkspace, type WorkspaceState } from "#lib/workspace/workspace.ts";
import { keepCompiled, restoreCompiled } from "./compiled.ts";
import { driverCommand } from "./driver.ts";
import { headSource } from "./inspect.ts";
import { jobsFor, startsFor } from "./jobs.ts";
import type { Trial } from "./judging.ts";
import type { Plan } from "./plan.ts";
import { toRun } from "./read-trial.ts";
import type { Run } from "./results.ts";
import { asOf, type Remedy } from "./second-try.ts";
import type { ProofRequest } from "./types.ts";

/** How the workspace came to be. */
export type Setup = {
  readyAt: number;
  buildMs: number;
  isBuilt: boolean;
  notes: string[];
  /** Names the installed dependencies. */
  environment?: string;
  /** Set if the run was made by an earlier proof. */
  isEarlier?: boolean;
};

export type TrialState = { losses: number } & (
  | { workspace: WorkspaceState }
  | { setup: Setup; hasStarted?: boolean }
);
export type TrialResult = { run: Run; setup: Setup };
export type Context = { request: ProofRequest; plan: Plan; host: Host; remedy?: Remedy | undefined };

export const controlLimitMs = 15 * 60_000;
const idleLimitMs = 3 * 60_000;
const mostLosses = 5;

/** A rebuilt sandbox has a new name, or a repeated step could take one that is half made for the old one. */
const sandboxOf = (trial: Trial, { request, remedy }: Context, losses: number) =>
  `${request.name}-${trial.name}.${remedy ?? ""}${losses}`;

export const treeOf = ({ row }: Trial) => (row === "suite" ? "after" : row);

export function workspaceOf(trial: Trial, context: Context, losses = 0): WorkspaceRequest {
  const { request, plan, remedy } = context;
  const from = headSource(request);
  // Every tree is laid over the same commit, so that a test cannot ask git which side it is on.
  const changes = {
    control: undefined,
    before: { from, ...plan.before },
    after: { from },
    "old-tests": { from, ...plan.oldTests },
  };
  return {
    name: sandboxOf(trial, context, losses),
    commit: request.base,
    changes: changes[treeOf(trial)],
    fillsCache: request.fillsCache.base && (trial.row === "control" || request.fillsCache.head),
    scope: request.name,
    project: request.project,
    asOf: remedy === "dated" ? asOf(plan) : undefined,
    focus: { tested: plan.suites.map(({ dir }) => dir), changed: plan.changedFolders },
  };
}

export async function stepTrial(
  state: TrialState,
  trial: Trial,
  context: Context,
): Promise<Step<TrialState, TrialResult>> {
  const { request, plan, host } = context;
  if ("workspace" in state) {
    const step = await stepWorkspace(state.workspace, host);
    if (!step.done) return { done: false, state: { ...state, workspace: step.state } };
    const { result } = step;
    const setup = { readyAt: Date.now(), buildMs: result.timings.buildMs, isBuilt: false, notes: [] };
    if (result.kind === "failed") {
      const run = {
        tests: [],
        command: "",
        ms: 0,
        logTail: printable(result.logTail),
        failedAt: result.stage,
      };
      return { done: true, result: { run, setup } };
    }
    if ((trial.row === "after" || trial.row === "suite") && result.tree !== plan.headTree) {
      throw new Error(`The head changed during the proof, from the tree ${plan.headTree} to ${result.tree}.`);
    }
    const ready = {
      ...setup,
      isBuilt: result.build !== null,
      notes: result.notes,
      environment: result.environment,
    };
    return { done: false, state: { losses: state.losses, setup: ready } };
  }

  const limitMs = request.timeoutMs ?? trial.limitMs ?? controlLimitMs;
  const name = sandboxOf(trial, context, state.losses);
  const finished = await runTests(name, trial, state.setup, limitMs, context).catch(
    async (error: unknown) => {
      if (await host.sandboxes.get(name)) throw error;
      return "lost" as const;
    },
  );
  if (finished === "running") return { done: false, state: { ...state, hasStarted: true } };
  await host.sandboxes.destroy(name);
  if (finished !== "lost") {
    const run = { ...toRun(finished, trial, limitMs, plan, request), lacks: notInstalled(state.setup.notes) };
    return { done: true, result: { run, setup: state.setup } };
  }
  if (state.losses >= mostLosses) throw new Error(`The sandbox ${name} vanished ${state.losses + 1} times.`);
  const losses = state.losses + 1;
  return { done: false, state: { losses, workspace: startWorkspace(workspaceOf(trial, context, losses)) } };
}

async function runTests(name: string, trial: Trial, setup: Setup, limitMs: number, context: Context) {
  const sandbox = await context.host.sandboxes.get(name);
  if (!sandbox) return "lost";
  if ((await sandbox.wait("tests", 0)) === "lost") await startTests(sandbox, trial, setup, limitMs, context);
  const finished = await sandbox.wait("tests", context.host.waitMs);
  if (typeof finished === "object") await keepCompiled(sandbox, trial, setup, context);
  return finished;
}

async function startTests(sandbox: Sandbox, trial: Trial, setup: Setup, limitMs: number, context: Context) {
  const { plan, request } = context;
  const script = String.raw`find . \( -name node_modules -o -name .git \) -prune -o ! -type d -printf '%P\0'`;
  const [listing] = await Promise.all([
    read(sandbox, "list the workspace", { script }),
    restoreCompiled(sandbox, trial, setup, context),
  ]);
  const tree = `${listing}`.split("\0").slice(0, -1).sort();
  const suites = trial.targets.flatMap(({ suite: index, files }) => {
    const suite = plan.suites[index];
    // A test that needs another file to have run would fail alone, and that must not pass for a reproduction.
    const mayJoin = !files && plan.changesSource && (trial.row === "control" || trial.row === "suite");
    return suite ? [{ suite, jobs: jobsFor(suite, index, startsFor(suite, files, tree), mayJoin) }] : [];
  });
  const jobs = suites.flatMap(({ jobs }) => jobs);
  const needsPreparing = !setup.isBuilt || request.project.test !== undefined;
  const prepare = needsPreparing ? [...new Set(suites.flatMap(({ suite }) => suite.prepare))].join("\n") : "";
  const testFiles = plan.testFiles.slice(0, 1000).map(({ path }) => path);
  await sandbox.start(
    "tests",
    driverCommand(
      jobs,
      { services: request.project.services ?? "", prepare, testFiles },
      { limitMs, idleMs: request.timeoutMs ?? idleLimitMs },
    ),
  );
}
