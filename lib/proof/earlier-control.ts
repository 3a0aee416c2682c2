/**
 * The control depends on nothing of the head, so a proof may take that of a recent proof of the same
 * base. Only a control in which no test failed is kept: such a one can excuse no failure at the head.
 */
import { hash, type Plan as WorkspacePlan } from "#lib/workspace/plan.ts";
import manifest from "../../package.json" with { type: "json" };
import type { Trial } from "./judging.ts";
import { pack, unpack, withStatus } from "./results.ts";
import type { Context, TrialResult } from "./trial.ts";

const note = "The control is that of a proof of the same base within the last hour.";

/** `tree` is how the base is installed and built. */
function keyOf({ name, targets }: Trial, tree: WorkspacePlan | undefined, { request, plan, host }: Context) {
  // With no fix the control is short, and alone tells a new failure from one that the clock has brought.
  if (!host.memory || name !== "control" || !plan.changesSource || !request.fillsCache.base) return undefined;
  const { base, project, timeoutMs } = request;
  const suites = targets.map(({ suite, files }) => [suite, plan.suites[suite], files]);
  // Another version of Docket may name the same tests differently.
  return hash([
    manifest.version,
    host.source.key,
    base,
    project,
    timeoutMs,
    tree,
    suites,
    plan.clues.expectedToFail.base,
  ]);
}

export async function keepControl(
  trial: Trial,
  tree: WorkspacePlan | undefined,
  { run, setup }: TrialResult,
  context: Context,
): Promise<void> {
  const isClean = withStatus(run, "failed").length === 0 && withStatus(run, "passed").length > 0;
  const key = isClean && keyOf(trial, tree, context);
  if (key) await context.host.memory?.set(key, JSON.stringify([pack(run), setup.notes]));
}

export async function earlierControl(
  trial: Trial,
  tree: WorkspacePlan | undefined,
  context: Context,
): Promise<TrialResult | undefined> {
  const key = keyOf(trial, tree, context);
  const stored = key && (await context.host.memory?.get(key));
  if (!stored) return undefined;
  const [packed, notes] = JSON.parse(stored) as [string, string[]];
  const setup = { readyAt: Date.now(), buildMs: 0, isBuilt: false, notes: [...notes, note], isEarlier: true };
  return { run: unpack(packed), setup };
}
