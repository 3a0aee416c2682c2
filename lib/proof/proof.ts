/** A proof, one bounded step at a time. Its state holds the plan, the finished runs and those under way. */
import { unbuiltNote } from "#lib/workspace/build.ts";
import type { Plan as WorkspacePlan } from "#lib/workspace/plan.ts";
import type { Host, Step } from "#lib/workspace/types.ts";
import { planWorkspace, startWorkspace } from "#lib/workspace/workspace.ts";
import { earlierControl, keepControl } from "./earlier-control.ts";
import { earlyName, guessSuite, mayYetStandIn, standsIn } from "./early-suite.ts";
import { inspect } from "./inspect.ts";
import type { Judgement, Trial } from "./judging.ts";
import { makePlan, type Plan } from "./plan.ts";
import { type Recorded, toProof } from "./report.ts";
import { pack, unpack } from "./results.ts";
import { type Context, type Setup, stepTrial, type TrialState, treeOf, workspaceOf } from "./trial.ts";
import type { Proof, ProofRequest } from "./types.ts";
import { judge } from "./verdict.ts";

export type ProofState = {
  request: ProofRequest;
  startedAt?: number;
  plan?: Plan;
  /** A run of the suite that the rules have not asked for yet. */
  early?: Trial | undefined;
  /** How each tree is installed and built, so that it is read only once. */
  trees: Record<string, WorkspacePlan>;
  running: Record<string, TrialState>;
  finished: Record<string, { run: string; setup: Setup }>;
};

/** More would make the tests compete for the machine, and time out for that reason alone. */
const atOnce = 2;
/** How soon a wait for the early suite notices that the rules could go on. */
const glanceMs = 100;

const activities: Record<Trial["row"], string> = {
  control: "Running the base's own tests",
  before: "Running the new tests without the fix",
  after: "Running the new tests with the fix",
  suite: "Running the whole suite with the fix",
  "old-tests": "Running the base's tests with the fix",
};

export function startProof(request: ProofRequest): ProofState {
  return { request, trees: {}, running: {}, finished: {} };
}

export async function stepProof(state: ProofState, host: Host): Promise<Step<ProofState, Proof>> {
  const { request, plan, startedAt = Date.now() } = state;
  if (!plan) {
    host.onProgress?.("Reading the change");
    return {
      done: false,
      state: { ...state, startedAt, plan: makePlan(await inspect(request, host), request) },
    };
  }

  const context = { request, plan, host };
  const { recorded, next } = replay(plan, state);
  if (!Array.isArray(next)) {
    await destroyTrials([earlyName, ...Object.keys({ ...state.finished, ...state.running })], context);
    return { done: true, result: toProof(next, recorded, { request, plan, startedAt }) };
  }

  const [first] = next;
  const guess = recorded.length === 0 && !state.early && guessSuite(plan, first);
  if (first && guess) return { done: false, state: await prepareControl(state, first, guess, context) };

  const { early } = state;
  if (!early || state.finished[earlyName]) return { done: false, state: await work(state, next, context) };
  const suite = next.find(({ name }) => name === "suite");
  if (!suite) return { done: false, state: await work(state, next, context, early) };
  if (mayYetStandIn(early, state.running[earlyName], suite)) {
    const queue = next.map((trial) => (trial === suite ? early : trial));
    return { done: false, state: await work(state, queue, context) };
  }
  await destroyTrials([earlyName], context);
  return { done: false, state: { ...state, early: undefined } };
}

async function destroyTrials(trials: string[], { request, host }: Context) {
  const own = trials.map((name) => `${request.name}-${name}.`);
  const names = (await host.sandboxes.list()).filter((name) => own.some((start) => name.startsWith(start)));
  await Promise.all(names.map((name) => host.sandboxes.destroy(name)));
}

const draftOf = (state: ProofState): ProofState => ({
  ...state,
  trees: { ...state.trees },
  running: { ...state.running },
  finished: { ...state.finished },
});

/** The early suite waits for the control's install, which it would otherwise make a second time. */
async function prepareControl(state: ProofState, control: Trial, guess: Trial, context: Context) {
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
async function work(state: ProofState, trials: Trial[], context: Context, spare?: Trial) {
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
  if (!running[name] && !name.endsWith("-2")) context.host.onProgress?.(activities[row]);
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
  const tree = trees[treeOf(trial)] ?? (await planWorkspace(workspaceOf(trial, context), context.host));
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

function recall(trial: Trial, { finished, early }: ProofState): Recorded[] {
  const stored = finished[trial.name] ?? (trial.row === "suite" ? finished[earlyName] : undefined);
  if (!stored) return [];
  const run = unpack(stored.run);
  const counts = finished[trial.name] || (early && standsIn(early, run, trial));
  return counts ? [{ trial, run, setup: stored.setup }] : [];
}

/** The packages that build without the fix and not with it. */
function newlyUnbuilt(recorded: Recorded[]): string[] {
  const notesOf = (tree: string) =>
    recorded.flatMap(({ trial, setup }) => (treeOf(trial) === tree ? setup.notes : []));
  return notesOf("after").filter(
    (note) => note.startsWith(unbuiltNote) && !notesOf("control").includes(note),
  );
}

/** Gives the rules the stored runs, until they reach a judgement or ask for a run that is not there. */
function replay(plan: Plan, state: ProofState): { recorded: Recorded[]; next: Trial[] | Judgement } {
  const recorded: Recorded[] = [];
  const rules = judge(plan);
  let asked = rules.next();
  while (!asked.done) {
    const batch = asked.value.flatMap((trial) => recall(trial, state));
    recorded.push(...batch);
    // The base's tests may fail to build against the new source; the rules read that as their failing.
    const unready = batch.find(({ trial, run }) => run.failedAt && trial.row !== "old-tests");
    if (unready?.run.failedAt) {
      const notes = [`It failed in this run: ${unready.trial.row}`];
      return { recorded, next: { reason: unready.run.failedAt, logTail: unready.run.logTail, notes } };
    }
    const unbuilt = newlyUnbuilt(recorded);
    if (unbuilt.length > 0) return { recorded, next: { reason: "build", notes: unbuilt } };
    const missing = asked.value.filter((trial) => !batch.some((one) => one.trial === trial));
    if (missing.length > 0) return { recorded, next: missing };
    asked = rules.next(batch.map(({ run }) => run));
  }
  return { recorded, next: asked.value };
}
