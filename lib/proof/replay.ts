/** Gives the rules the stored runs, until they reach a judgement or ask for a run that is not there. */

import { unbuiltNote } from "#lib/workspace/build.ts";
import { earlyName, standIn } from "./early-suite.ts";
import type { Judgement, Trial } from "./judging.ts";
import type { Plan } from "./plan.ts";
import type { Recorded } from "./report.ts";
import { unpack } from "./results.ts";
import type { ProofState } from "./schedule.ts";
import { treeOf } from "./trial.ts";
import { judge } from "./verdict.ts";

function recall(trial: Trial, { finished, early }: ProofState): Recorded[] {
  const own = finished[trial.name];
  if (own) return [{ trial, run: unpack(own.run), setup: own.setup }];
  const guessed = trial.row === "suite" && finished[earlyName];
  const run = guessed && early && standIn(early, unpack(guessed.run), trial);
  return run ? [{ trial, run, setup: guessed.setup }] : [];
}

/** The packages that build without the fix and not with it. */
function newlyUnbuilt(recorded: Recorded[]): string[] {
  const notesOf = (tree: string) =>
    recorded.flatMap(({ trial, setup }) => (treeOf(trial) === tree ? setup.notes : []));
  return notesOf("after").filter(
    (note) => note.startsWith(unbuiltNote) && !notesOf("control").includes(note),
  );
}

/** `forecast` is the runs that the rules expect to ask for later. */
type Replay = { recorded: Recorded[]; forecast: Trial[]; next: Trial[] | Judgement };

export function replay(plan: Plan, state: ProofState): Replay {
  const recorded: Recorded[] = [];
  const forecast: Trial[] = [];
  const stopAt = (next: Replay["next"]) => ({ recorded, forecast, next });
  const rules = judge(plan);
  let asked = rules.next();
  while (!asked.done) {
    const needed = asked.value.filter(({ isForecast }) => !isForecast);
    forecast.push(...asked.value.filter(({ isForecast }) => isForecast));
    const batch = needed.flatMap((trial) => recall(trial, state));
    recorded.push(...batch);
    // The base's tests may fail to build against the new source; the rules read that as their failing.
    const unready = batch.find(({ trial, run }) => run.failedAt && trial.row !== "old-tests");
    if (unready?.run.failedAt) {
      const notes = [`It failed in this run: ${unready.trial.row}`];
      return stopAt({ reason: unready.run.failedAt, logTail: unready.run.logTail, notes });
    }
    const unbuilt = newlyUnbuilt(recorded);
    if (unbuilt.length > 0) return stopAt({ reason: "build", notes: unbuilt });
    const missing = needed.filter((trial) => !batch.some((one) => one.trial === trial));
    if (missing.length > 0) return stopAt(missing);
    asked = rules.next(batch.map(({ run }) => run));
  }
  return stopAt(asked.value);
}
