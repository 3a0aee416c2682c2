/** Docket guesses how to build. Where the guess may be why a proof got nowhere, it starts again with another. */
import type { Plan as WorkspacePlan } from "#lib/workspace/plan.ts";
import type { Judgement } from "./judging.ts";
import { type Reason, reasons } from "./reasons.ts";
import type { Recorded } from "./report.ts";
import { withStatus } from "./results.ts";
import type { ProofState } from "./schedule.ts";
import { quote } from "./shell.ts";

const wentOn = "The build fails with and without the fix. The tests ran on what it left.";
const mayLackBuild: Reason[] = ["control", "alreadyFailing", "neverRan"];

export function deservesSecondTry({ reason }: Judgement, [first]: Recorded[], state: ProofState): boolean {
  const { firstTry, request, plan, trees } = state;
  if (firstTry || request.project.build !== undefined || !trees.control) return false;
  // A build may fail at a step that no test needs, such as a type check against newer types.
  if (first?.run.failedAt === "build") return plan?.changesSource === true;
  const { build, wholeBuild } = trees.control;
  return mayLackBuild.includes(reason) && wholeBuild !== null && wholeBuild !== build;
}

export function forSecondTry(tree: WorkspacePlan, firstTry: Judgement): WorkspacePlan {
  const build = firstTry.reason === "build" ? tree.build : tree.wholeBuild;
  return { ...tree, build: build && `{ ${build}; } || note ${quote(wentOn)}` };
}

export function secondTryCounts({ reason }: Judgement, recorded: Recorded[]): boolean {
  const failed = recorded.filter(({ setup }) => setup.notes.includes(wentOn));
  const [control] = failed;
  if (!control) return reasons[reason][0] !== "environment-failed";
  // Only a control with no failure shows that the tests lack nothing. Mending the build is no fix.
  return (
    reason === "proven" && failed.length === recorded.length && withStatus(control.run, "failed").length === 0
  );
}
