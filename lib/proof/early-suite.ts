/**
 * The control and the suite are the longest runs, and the rules ask for one first and the other last.
 * So the suite starts beside the control, on a guess, and counts only if it holds the run that they ask for.
 */
import type { Trial } from "./judging.ts";
import type { Plan } from "./plan.ts";
import type { Run } from "./results.ts";
import type { Target } from "./targets.ts";
import { controlLimitMs, type TrialState } from "./trial.ts";

export const earlyName = "early-suite";

/** `first` is the first run that the rules ask for. */
export function guessSuite(plan: Plan, first: Trial | undefined): Trial | undefined {
  if (!plan.changesSource || !first?.name.startsWith("control")) return undefined;
  return { name: earlyName, row: "suite", targets: first.targets };
}

/** The early run has the control's limit, so it must be held to the one that was asked for. */
function matches(early: Trial, asked: Trial, ms: number): boolean {
  const isRun = (target: Target) =>
    early.targets.some((other) => JSON.stringify(other) === JSON.stringify(target));
  const limitMs = Math.min(asked.limitMs ?? controlLimitMs, controlLimitMs);
  return asked.name === "suite" && asked.targets.every(isRun) && ms < limitMs;
}

/** The early run as the one that was asked for, which leaves out any suite that failed whole in the control. */
export function standIn(early: Trial, run: Run, asked: Trial): Run | undefined {
  const tests = run.tests.filter((test) => asked.targets.some(({ suite }) => suite === test.suite));
  return !run.failedAt && matches(early, asked, run.ms) ? { ...run, tests } : undefined;
}

export const mayYetStandIn = (early: Trial, state: TrialState | undefined, asked: Trial) =>
  state !== undefined && "setup" in state && matches(early, asked, Date.now() - state.setup.readyAt);
