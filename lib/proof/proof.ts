/** A proof, one bounded step at a time. Its state holds the plan, the finished runs and those under way. */
import type { Host, Step } from "#lib/workspace/types.ts";
import { earlyName, guessSuite, mayYetStandIn } from "./early-suite.ts";
import { inspect } from "./inspect.ts";
import type { Judgement } from "./judging.ts";
import { makePlan, type Plan } from "./plan.ts";
import { replay } from "./replay.ts";
import { type Recorded, toProof } from "./report.ts";
import { type ProofState, prepareControl, work } from "./schedule.ts";
import { hasHelped, remediesFor } from "./second-try.ts";
import type { Context } from "./trial.ts";
import type { Proof, ProofRequest } from "./types.ts";

export type { ProofState };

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

  const context = { request, plan, host, remedy: state.retry?.remedies[0] };
  const { recorded, forecast, next } = replay(plan, state);
  if (!Array.isArray(next)) {
    await destroyTrials([earlyName, ...Object.keys({ ...state.finished, ...state.running })], context);
    return conclude(next, recorded, { ...state, plan, startedAt });
  }

  const [first] = next;
  const guess = recorded.length === 0 && !state.early && guessSuite(plan, first);
  if (first && guess) return { done: false, state: await prepareControl(state, first, guess, context) };

  const { early } = state;
  if (!early || state.finished[earlyName]) {
    const spare = forecast.find(
      ({ name }) => !state.finished[name] && !next.some((one) => one.name === name),
    );
    return { done: false, state: await work(state, next, context, spare) };
  }
  const suite = next.find(({ name }) => name === "suite");
  if (!suite) return { done: false, state: await work(state, next, context, early) };
  if (mayYetStandIn(early, state.running[earlyName], suite)) {
    const queue = next.map((trial) => (trial === suite ? early : trial));
    return { done: false, state: await work(state, queue, context) };
  }
  await destroyTrials([earlyName], context);
  return { done: false, state: { ...state, early: undefined } };
}

/** If no remedy helps, the first try's verdict stands. */
function conclude(
  judgement: Judgement,
  recorded: Recorded[],
  state: ProofState & { plan: Plan; startedAt: number },
): Step<ProofState, Proof> {
  const { request, plan, startedAt, retry } = state;
  const proof = toProof(judgement, recorded, state);
  if (retry && hasHelped(judgement, recorded, retry)) return { done: true, result: proof };

  const tree = state.trees.control;
  const first = retry?.first ?? proof;
  const remedies =
    retry?.remedies.slice(1) ??
    (tree ? remediesFor({ reason: judgement.reason, plan, request, tree }, recorded) : []);
  if (remedies.length === 0) return { done: true, result: { ...first, timings: proof.timings } };
  return { done: false, state: { ...startProof(request), startedAt, plan, retry: { first, remedies } } };
}

async function destroyTrials(trials: string[], { request, host }: Context) {
  const own = trials.map((name) => `${request.name}-${name}.`);
  const names = (await host.sandboxes.list()).filter((name) => own.some((start) => name.startsWith(start)));
  await Promise.all(names.map((name) => host.sandboxes.destroy(name)));
}
