/** Builds that fail. One that fails only with the fix always counts against it. */
import { unbuiltNote } from "#lib/workspace/build.ts";
import type { Plan as WorkspacePlan } from "#lib/workspace/plan.ts";
import type { Judgement } from "./judging.ts";
import type { Plan } from "./plan.ts";
import type { Recorded } from "./report.ts";
import { withStatus } from "./results.ts";
import { quote } from "./shell.ts";
import { treeOf } from "./trial.ts";
import type { ProofRequest } from "./types.ts";

const wentOn = "The build fails with and without the fix. The tests ran on what it left.";

/** The packages that build without the fix and not with it. */
export function newlyUnbuilt(recorded: Recorded[]): string[] {
  const notesOf = (tree: string) =>
    recorded.flatMap(({ trial, setup }) => (treeOf(trial) === tree ? setup.notes : []));
  return notesOf("after").filter(
    (note) => note.startsWith(unbuiltNote) && !notesOf("control").includes(note),
  );
}

/** A build that Docket chose may fail at a step that no test needs, such as a type check with newer types. */
export const mayGoOnUnbuilt = ([first]: Recorded[], plan: Plan, { project }: ProofRequest) =>
  first?.run.failedAt === "build" && project.build === undefined && plan.changesSource;

export const goingOn = (tree: WorkspacePlan): WorkspacePlan => ({
  ...tree,
  build: tree.build && `{ ${tree.build}; } || note ${quote(wentOn)}`,
});

/** Only a control with no failure shows that the tests lack nothing. Mending the build is no fix. */
export function holdsUnbuilt({ reason }: Judgement, recorded: Recorded[]): boolean {
  const isAlike = new Set(recorded.map(({ setup }) => setup.notes.includes(wentOn))).size === 1;
  const [control] = recorded;
  return (
    reason === "proven" && isAlike && control !== undefined && withStatus(control.run, "failed").length === 0
  );
}
