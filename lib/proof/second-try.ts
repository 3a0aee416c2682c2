/** Docket guesses how to install and build. Where a guess may be why a proof got nowhere, it starts again. */
import type { Plan as WorkspacePlan } from "#lib/workspace/plan.ts";
import type { Judgement } from "./judging.ts";
import type { Plan } from "./plan.ts";
import { type Reason, reasons } from "./reasons.ts";
import type { Recorded } from "./report.ts";
import { withStatus } from "./results.ts";
import { quote } from "./shell.ts";
import type { Proof, ProofRequest } from "./types.ts";

/** `unbuilt` goes on past a build that fails, `whole` runs the project's own, and `dated` goes back in time. */
export type Remedy = "unbuilt" | "whole" | "dated";

/** The first try's result, and then the remedy in use and those left to try. */
export type Retry = { first: Proof; remedies: Remedy[] };

type Failure = { reason: Reason; plan: Plan; request: ProofRequest; tree: WorkspacePlan };

const wentOn = "The build fails with and without the fix. The tests ran on what it left.";
const mayLackBuild: Reason[] = ["control", "alreadyFailing", "neverRan"];
const mayBeDated: Reason[] = ["control", "alreadyFailing", "unloadable"];
const dayMs = 86_400_000;

/** What may help, in order, where the first try ended for `reason`. `tree` is how it made the base. */
export function remediesFor({ reason, plan, request, tree }: Failure, [first]: Recorded[]): Remedy[] {
  const failedAt = first?.run.failedAt;
  const choosesBuild = request.project.build === undefined;
  const isOld = Date.now() - plan.baseTime > 90 * dayMs;
  const helps: Record<Remedy, boolean> = {
    // A build may fail at a step that no test needs, such as a type check against newer types.
    unbuilt: choosesBuild && failedAt === "build" && plan.changesSource,
    whole: choosesBuild && mayLackBuild.includes(reason) && ![null, tree.build].includes(tree.wholeBuild),
    dated:
      isOld && tree.drifts && (mayBeDated.includes(reason) || failedAt === "build" || failedAt === "install"),
  };
  return (Object.keys(helps) as Remedy[]).filter((remedy) => helps[remedy]);
}

/** A change may need a dependency that came out while it was under review. */
export const asOf = (plan: Plan) => new Date(plan.baseTime + 7 * dayMs).toISOString().slice(0, 10);

export function withRemedy(tree: WorkspacePlan, remedy: Remedy | undefined): WorkspacePlan {
  if (remedy !== "unbuilt" && remedy !== "whole") return tree;
  const build = remedy === "whole" ? tree.wholeBuild : tree.build;
  return { ...tree, build: build && `{ ${build}; } || note ${quote(wentOn)}` };
}

export function hasHelped({ reason }: Judgement, recorded: Recorded[], { first, remedies }: Retry): boolean {
  // The bug may show only with today's Node or packages.
  if (remedies[0] === "dated" && reason === "passes" && first.verdict === "inconclusive") return false;
  const failed = recorded.filter(({ setup }) => setup.notes.includes(wentOn));
  const [control] = failed;
  const [verdict, wording] = reasons[reason];
  if (!control) return verdict !== "environment-failed" && wording !== first.reason;
  // Only a control with no failure shows that the tests lack nothing. Mending the build is no fix.
  return (
    reason === "proven" && failed.length === recorded.length && withStatus(control.run, "failed").length === 0
  );
}
