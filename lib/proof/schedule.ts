/** Runs a proof's trials, two at a time, for as long as one step may wait. */
import type { Plan as WorkspacePlan } from "#lib/workspace/plan.ts";
import { planWorkspace, startWorkspace } from "#lib/workspace/workspace.ts";
import { earlierControl, keepControl } from "./earlier-control.ts";
import type { Trial } from "./judging.ts";
import type { Plan } from "./plan.ts";
import { pack } from "./results.ts";
import { type Retry, withRemedy } from "./second-try.ts";
import { type Context, type Setup, stepTrial, type TrialState, treeOf, workspaceOf } from "./trial.ts";
import type { ProofRequest } from "./types.ts";

export type ProofState = {
  request: ProofRequest;
  startedAt?: number;
  plan?: Plan;
  /** A run of the suite that the rules have not asked for yet. */
  early?: Trial | undefined;
  /** Set once the proof has started again. */
  retry?: Retry;
  /** How each tree is installed and built, so that it is read only once. */
  trees: Record<string, WorkspacePlan>;
  running: Record<string, TrialState>;
  finished: Record<string, { run: string; setup: Setup }>;
};

/** More would make the tests compete for the machine, and time out for that reason alone. */
const atOnce = 2;
/** How soon a wait for a spare run notices that the rules could go on. */
const glanceMs = 100;

const activities: Record<Trial["row"], string> = {
  control: "Running the base's own tests",
  before: "Running the new tests without the fix",
  after: "Running the new tests with the fix",
  suite: "Running the whole suite with the fix",
  "old-tests": "Running the base's tests with the fix",
};

const draftOf = (state: ProofState): ProofState => ({
  ...state,
  trees: { ...state.trees },
  running: { ...state.running },
  finished: { ...state.finished },
});

/** The early suite waits for the control's install, which it would otherwise make a second time. */
export async function prepareControl(state: ProofState, control: Trial, guess: Trial, context: Context) {
  const next = draftOf(state);
  const earlier =
    !next.running[control.name] &&
    (await earlierControl(control, await planTree(next, control, context), context));
  if (earlier) {
    next.finished[control.name] = { run: pack(earlier.run), setup: earlier.setup };
    return { ...next, early: guess };
  }
  const isReady = () => "setup" in (next.running[control.name] ?? {});
  const deadline = Date.now() + context.host.waitMs;
  await advance(next, control, context, () => (isReady() ? 0 : deadline - Date.now()));
  return { ...next, early: isReady() ? guess : undefined };
}

/** `spare` takes up one worker, which watches it only while other trials wait for their turn. */
export async function work(state: ProofState, trials: Trial[], context: Context, spare?: Trial) {
  const next = draftOf(state);
  const queue = [...trials];
  const deadline = Date.now() + context.host.waitMs;
  const timeLeft = () => deadline - Date.now();
  let isOver = false;
  const worker = async (_: unknown, index: number) => {
    try {
      if (spare && index === atOnce - 1) {
        const isIdle = () =>
          isOver || (queue.length === 0 && "hasStarted" in (next.running[spare.name] ?? {}));
        await advance(next, spare, context, () => (isIdle() ? 0 : Math.min(glanceMs, timeLeft())));
        if (!next.finished[spare.name]) return;
      }
      for (let trial = queue.shift(); trial; trial = queue.shift()) {
        await advance(next, trial, context, timeLeft);
        if (timeLeft() <= 0) return;
      }
    } finally {
      isOver = true;
    }
  };
  // Both workers must have stopped before an error lets the caller clean up.
  const outcomes = await Promise.allSettled(Array.from({ length: atOnce }, worker));
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  return next;
}

/** Steps a trial at least once, and on until it ends or `waitMs` gives no more time. It writes to `state`. */
async function advance(state: ProofState, trial: Trial, context: Context, waitMs: () => number) {
  const { running, finished } = state;
  const { name, row } = trial;
  if (!running[name] && !/-[23]$/.test(name)) context.host.onProgress?.(activities[row]);
  let current = running[name] ?? (await startTrial(state, trial, context));
  do {
    const host = { ...context.host, waitMs: Math.max(0, waitMs()) };
    const step = await stepTrial(current, trial, { ...context, host });
    if (step.done) {
      finished[name] = { run: pack(step.result.run), setup: step.result.setup };
      delete running[name];
      return keepControl(trial, state.trees.control, step.result, context);
    }
    running[name] = current = step.state;
  } while (waitMs() > 0);
}

async function planTree({ trees }: ProofState, trial: Trial, context: Context) {
  const planned = () => planWorkspace(workspaceOf(trial, context), context.host);
  const tree = trees[treeOf(trial)] ?? withRemedy(await planned(), context.remedy);
  trees[treeOf(trial)] = tree;
  // Another version of a tool can turn a test green as well as any fix.
  for (const [tool, version] of Object.values(trees).flatMap(({ versions }) => Object.entries(versions))) {
    if ((tree.versions[tool] ?? version) !== version)
      throw new Error(`The version of ${tool} changed during the proof. Prove again.`);
  }
  return tree;
}

async function startTrial(state: ProofState, trial: Trial, context: Context): Promise<TrialState> {
  const tree = await planTree(state, trial, context);
  return { losses: 0, workspace: startWorkspace(workspaceOf(trial, context), tree) };
}
