/** A proof, one bounded step at a time. Its state holds the plan, the finished runs and those under way. */
import type { Host, Step } from "#lib/workspace/types.ts";
import { inspect } from "./inspect.ts";
import type { Judgement, Trial } from "./judging.ts";
import { makePlan, type Plan } from "./plan.ts";
import { type Recorded, toProof } from "./report.ts";
import { pack, unpack } from "./results.ts";
import { type Context, type Setup, startTrial, stepTrial, type TrialState } from "./trial.ts";
import type { Proof, ProofRequest } from "./types.ts";
import { judge } from "./verdict.ts";

export type ProofState = {
  request: ProofRequest;
  startedAt?: number;
  plan?: Plan;
  running: Record<string, TrialState>;
  finished: Record<string, { run: string; setup: Setup }>;
};

/** More would make the tests compete for the machine, and time out for that reason alone. */
const atOnce = 2;

const activities: Record<Trial["row"], string> = {
  control: "Running the base's own tests",
  before: "Running the new tests without the fix",
  after: "Running the new tests with the fix",
  suite: "Running the whole suite with the fix",
  "old-tests": "Running the base's tests with the fix",
};

export function startProof(request: ProofRequest): ProofState {
  return { request, running: {}, finished: {} };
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

  const { recorded, next } = replay(plan, state.finished);
  if (!Array.isArray(next)) {
    const own = Object.keys({ ...state.finished, ...state.running }).map(
      (name) => `${request.name}-${name}.`,
    );
    const names = (await host.sandboxes.list()).filter((name) => own.some((start) => name.startsWith(start)));
    await Promise.all(names.map((name) => host.sandboxes.destroy(name)));
    return { done: true, result: toProof(next, recorded, { request, plan, startedAt }) };
  }

  const context = { request, plan, host };
  const [running, finished] = [{ ...state.running }, { ...state.finished }];
  const queue = next.filter(({ name }) => !finished[name]);
  const deadline = Date.now() + host.waitMs;
  const work = async () => {
    for (let trial = queue.shift(); trial; trial = queue.shift()) {
      const step = await advance(trial, running[trial.name], context, deadline);
      if (!step.done) {
        running[trial.name] = step.state;
        return;
      }
      finished[trial.name] = { run: pack(step.result.run), setup: step.result.setup };
      delete running[trial.name];
      if (Date.now() >= deadline) return;
    }
  };
  // Both workers must have stopped before an error lets the caller clean up.
  const outcomes = await Promise.allSettled(Array.from({ length: atOnce }, work));
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  return { done: false, state: { ...state, running, finished } };
}

async function advance(trial: Trial, stored: TrialState | undefined, context: Context, deadline: number) {
  if (!stored && !trial.name.endsWith("-2")) context.host.onProgress?.(activities[trial.row]);
  let state = stored ?? startTrial(trial, context);
  for (;;) {
    const host = { ...context.host, waitMs: Math.max(0, deadline - Date.now()) };
    const step = await stepTrial(state, trial, { ...context, host });
    if (step.done || Date.now() >= deadline) return step;
    state = step.state;
  }
}

/** Gives the rules the stored runs, until they reach a judgement or ask for a run that is not there. */
function replay(
  plan: Plan,
  finished: ProofState["finished"],
): { recorded: Recorded[]; next: Trial[] | Judgement } {
  const recorded: Recorded[] = [];
  const rules = judge(plan);
  let asked = rules.next();
  while (!asked.done) {
    const batch = asked.value.flatMap((trial) => {
      const stored = finished[trial.name];
      return stored ? [{ trial, run: unpack(stored.run), setup: stored.setup }] : [];
    });
    recorded.push(...batch);
    // The base's tests may fail to build against the new source; the rules read that as their failing.
    const unready = batch.find(({ trial, run }) => run.failedAt && trial.row !== "old-tests");
    if (unready?.run.failedAt) {
      const notes = [`It failed in this run: ${unready.trial.row}`];
      return { recorded, next: { reason: unready.run.failedAt, logTail: unready.run.logTail, notes } };
    }
    if (batch.length < asked.value.length) return { recorded, next: asked.value };
    asked = rules.next(batch.map(({ run }) => run));
  }
  return { recorded, next: asked.value };
}
