/**
 * Finds the commit that brought a bug in, one bounded step at a time. The search borrows the bad
 * commit's dependencies; whatever it concludes is then confirmed with each commit's own.
 */

import { printable } from "#lib/config/printable.ts";
import type { Host, Step } from "#lib/workspace/types.ts";
import { startWorkspace, stepWorkspace, type WorkspaceState } from "#lib/workspace/workspace.ts";
import type { Plan } from "../plan.ts";
import {
  type Context,
  planTests,
  type Ready,
  type Reference,
  runCheck,
  treeOf,
  treeSandbox,
} from "./checks.ts";
import { withHistory } from "./history.ts";
import { type Conclusion, decide, oldestBad, type Probe, standing } from "./search.ts";
import { type Attempt, type Bisect, type BisectRequest, type Observation, reasons } from "./types.ts";

export type BisectState = {
  request: BisectRequest;
  attempts: Attempt[];
  plan?: Plan | undefined;
  reference?: Reference | undefined;
  /** The bad commit's installed dependencies. */
  environment?: string | undefined;
  trying?: (Probe & { losses: number } & ({ workspace: WorkspaceState } | Ready)) | undefined;
};

type Next = Step<BisectState, Bisect>;

const mostLosses = 5;

export function startBisect(request: BisectRequest): BisectState {
  return { request, attempts: [] };
}

export async function stepBisect(state: BisectState, host: Host): Promise<Next> {
  const { request, attempts, trying } = state;
  if (!trying) {
    const next = await withHistory(request, host, async (history) => {
      // Revisions that make no sense are refused before anything is installed.
      if (attempts.length === 0 && request.good) await history.ancestors();
      return decide(request, attempts, history);
    });
    if ("kind" in next) return finished(next, state);
    return begin(next, 0, { ...state, plan: state.plan ?? (await planTests(request, host)) }, host);
  }

  if ("workspace" in trying) {
    const step = await stepWorkspace(trying.workspace, host);
    if (!step.done) return { done: false, state: { ...state, trying: { ...trying, workspace: step.state } } };
    const { result } = step;
    if (result.kind === "failed")
      return record(trying, { outcome: result.stage, detail: printable(result.logTail) }, state, host);
    const rigour = trying.rigour === "borrowed" && !result.isBorrowed ? "own" : trying.rigour;
    const { commit, losses } = trying;
    const ready = { commit, losses, rigour, isBuilt: result.build !== null, notes: result.notes };
    return {
      done: false,
      state: { ...state, environment: state.environment ?? result.environment, trying: ready },
    };
  }

  const context = { ...state, host, attempt: attempts.length, losses: trying.losses };
  const checked = await runCheck(trying, context);
  if (checked === "running") return { done: false, state };
  await host.sandboxes.destroy(treeSandbox(context));
  if (checked === "lost") return begin(trying, trying.losses + 1, state, host);
  return record(trying, checked, { ...state, reference: state.reference ?? checked.seen }, host);
}

function begin({ commit, rigour }: Probe, losses: number, state: BisectState, host: Host): Next {
  const { request } = state;
  const context: Context = { ...state, host, attempt: state.attempts.length, losses };
  if (losses > mostLosses) throw new Error(`The sandbox for ${commit} vanished ${losses} times.`);
  const workspace = startWorkspace({
    name: treeSandbox(context),
    ...treeOf(commit, context),
    scope: request.name,
    borrow: rigour === "borrowed" ? state.environment : undefined,
    project: request.project,
  });
  return { done: false, state: { ...state, trying: { commit, rigour, losses, workspace } } };
}

const words: Record<Attempt["outcome"], string> = {
  good: "is good",
  bad: "is bad",
  install: "does not install",
  build: "does not build",
  declined: "cannot be tested",
  "other-failure": "fails for another reason",
};

function record(
  { commit, rigour }: Probe,
  { outcome, detail }: Observation,
  state: BisectState,
  host: Host,
): Next {
  const how = { borrowed: " with borrowed dependencies", own: "", repeat: " on a second look" }[rigour];
  host.onProgress?.(`${commit.slice(0, 10)} ${words[outcome]}${how}`);
  // Only the first failure's text is shown, so the other bad ones need not weigh on the state.
  const kept = outcome === "bad" && state.attempts.length > 0 ? "" : detail.slice(-2000);
  const attempts = [...state.attempts, { commit, rigour, outcome, detail: kept }];
  return { done: false, state: { ...state, attempts, trying: undefined } };
}

function finished({ kind, candidates = [], about }: Conclusion, state: BisectState): Next {
  const { attempts } = state;
  const results = standing(attempts);
  const bad = oldestBad(attempts) ?? null;
  const skipped = results.flatMap(({ commit, outcome, detail }) =>
    outcome === "good" || outcome === "bad" ? [] : [{ commit, cause: outcome, detail }],
  );
  const result = {
    kind,
    reason: reasons[kind],
    culprit: kind === "found" ? bad : null,
    candidates,
    good: results.findLast(({ outcome }) => outcome === "good")?.commit ?? null,
    bad,
    steps: attempts.length,
    skipped,
    logTail: (skipped.find(({ commit }) => commit === about) ?? attempts[0])?.detail ?? "",
  };
  return { done: true, result };
}
