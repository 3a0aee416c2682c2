/** One run of tests, in a workspace that nothing else has used. */
import type { Finished, Sandbox } from "#lib/sandbox/sandbox.ts";
import { logTail, read } from "#lib/workspace/shell.ts";
import type { Host, Step, WorkspaceRequest } from "#lib/workspace/types.ts";
import { startWorkspace, stepWorkspace, type WorkspaceState } from "#lib/workspace/workspace.ts";
import { driverCommand, readDriver, servicesFailed } from "./driver.ts";
import { headSource } from "./inspect.ts";
import { commandOf, type Job, readJob, scriptOf, startsFor } from "./jobs.ts";
import type { Trial } from "./judging.ts";
import type { Plan } from "./plan.ts";
import { printable } from "./printable.ts";
import { identify, type Run, type Test } from "./results.ts";
import { runners } from "./runners/runners.ts";
import type { ProofRequest } from "./types.ts";

/** How the workspace came to be. */
export type Setup = { readyAt: number; buildMs: number; isBuilt: boolean; notes: string[] };

export type TrialState = { losses: number } & ({ workspace: WorkspaceState } | { setup: Setup });
export type TrialResult = { run: Run; setup: Setup };
export type Context = { request: ProofRequest; plan: Plan; host: Host };

const controlLimitMs = 15 * 60_000;
const mostLosses = 5;

export const sandboxOf = (trial: Pick<Trial, "name">, request: ProofRequest) =>
  `${request.name}-${trial.name}`;

export function startTrial(trial: Trial, { request, plan }: Context, losses = 0): TrialState {
  const from = headSource(request);
  const trees: Record<Trial["row"], Pick<WorkspaceRequest, "changes">> = {
    control: {},
    before: { changes: { from, ...plan.before } },
    // Every tree is laid over the same commit, so that a test cannot ask git which side it is on.
    after: { changes: { from } },
    suite: { changes: { from } },
    "old-tests": { changes: { from, ...plan.oldTests } },
  };
  const workspace = startWorkspace({
    name: sandboxOf(trial, request),
    commit: request.base,
    ...trees[trial.row],
    fillsCache: request.fillsCache.base && (trial.row === "control" || request.fillsCache.head),
    scope: request.name,
    project: request.project,
  });
  return { losses, workspace };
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
    const ready = { ...setup, isBuilt: result.build !== null, notes: result.notes };
    return { done: false, state: { losses: state.losses, setup: ready } };
  }

  const limitMs = request.timeoutMs ?? trial.limitMs ?? controlLimitMs;
  const name = sandboxOf(trial, request);
  const finished = await runTests(name, trial, state.setup, limitMs, context).catch(
    async (error: unknown) => {
      if (await host.sandboxes.get(name)) throw error;
      return "lost" as const;
    },
  );
  if (finished === "running") return { done: false, state };
  if (finished !== "lost")
    return { done: true, result: { run: toRun(finished, trial, limitMs, context), setup: state.setup } };
  if (state.losses >= mostLosses) throw new Error(`The sandbox ${name} vanished ${state.losses + 1} times.`);
  return { done: false, state: startTrial(trial, context, state.losses + 1) };
}

async function runTests(name: string, trial: Trial, setup: Setup, limitMs: number, context: Context) {
  const sandbox = await context.host.sandboxes.get(name);
  if (!sandbox) return "lost";
  if ((await sandbox.wait("tests", 0)) === "lost") await startTests(sandbox, trial, setup, limitMs, context);
  return sandbox.wait("tests", context.host.waitMs);
}

async function startTests(
  sandbox: Sandbox,
  trial: Trial,
  setup: Setup,
  limitMs: number,
  { plan, request }: Context,
) {
  const script = String.raw`find . \( -name node_modules -o -name .git \) -prune -o ! -type d -printf '%P\0'`;
  const tree = `${await read(sandbox, "list the workspace", { script })}`.split("\0").slice(0, -1).sort();
  const suites = trial.targets.flatMap(({ suite: index, files }) => {
    const suite = plan.suites[index];
    return suite ? [{ suite, index, starts: startsFor(suite, files, tree) }] : [];
  });
  const jobs = suites.flatMap(({ suite, index, starts }) =>
    starts.map((files) => ({
      tag: JSON.stringify({ suite: index, files } satisfies Job),
      helper: runners[suite.runner].helper ?? "",
      script: scriptOf(suite, files),
    })),
  );
  const needsPreparing = !setup.isBuilt || request.project.test !== undefined;
  const prepare = needsPreparing ? [...new Set(suites.flatMap(({ suite }) => suite.prepare))].join("\n") : "";
  const testFiles = plan.testFiles.slice(0, 1000).map(({ path }) => path);
  await sandbox.start(
    "tests",
    driverCommand(jobs, { services: request.project.services ?? "", prepare, testFiles }, limitMs),
  );
}

function toRun(finished: Finished, trial: Trial, limitMs: number, { plan, request }: Context): Run {
  const command = commandFor(trial.targets, plan, request);
  if (finished.code === servicesFailed) {
    return {
      tests: [],
      command,
      ms: finished.ms,
      logTail: printable(logTail(finished)),
      failedAt: "services",
    };
  }
  if (finished.truncated)
    throw new Error("The tests' reports are too large to read. Set `suite` to run fewer.");
  const { digest, outputs } = readDriver(finished.stdout, limitMs);
  const jobs = outputs.map((output) => ({ ...(JSON.parse(output.tag) as Job), output }));
  const tests = plan.suites.flatMap((suite, index) => {
    const own = jobs.filter((job) => job.suite === index);
    return identify(
      index,
      own.flatMap(({ files, output }) => readJob(suite, files, output)),
    );
  });
  const hasNewTests = trial.row !== "control" && trial.row !== "old-tests";
  const telling = outputs.find(({ code }) => code !== 0) ?? outputs.at(-1);
  return {
    tests: hasNewTests ? silenceExpectedFailures(tests, plan) : tests,
    command,
    digest,
    ms: finished.ms,
    logTail: printable(telling?.log ?? "")
      .trim()
      .split("\n")
      .slice(-40)
      .join("\n"),
  };
}

export function commandFor(targets: Trial["targets"], plan: Plan, { project }: ProofRequest): string {
  const commands = targets.flatMap(({ suite, files }) => {
    const planned = plan.suites[suite];
    return planned ? [commandOf(planned, files, project.env)] : [];
  });
  return printable(commands.join("; "));
}

/** Marking a test as expected to fail turns it red without a break and green with one. */
function silenceExpectedFailures(tests: Test[], { clues }: Plan): Test[] {
  const silenced = clues.expectedToFail.flatMap(({ file, title }) => {
    const inFile = tests.filter((test) => test.file === file && !test.unnamed);
    const titled = inFile.filter((test) => title !== "" && test.name.at(-1)?.endsWith(title));
    return titled.length > 0 ? titled : inFile;
  });
  return tests.map((test) =>
    silenced.includes(test) ? { ...test, status: "skipped", message: undefined } : test,
  );
}
