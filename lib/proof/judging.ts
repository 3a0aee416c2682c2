/**
 * The rules are generators: they yield the runs that they need next and get the results back. They do
 * nothing else, so a step can replay them from the start over the runs that it has stored.
 */
import type { Reason } from "./reasons.ts";
import type { Run, Test } from "./results.ts";
import type { Target } from "./targets.ts";
import type { ProofRun } from "./types.ts";

export type Trial = {
  /** Unique within a proof. */
  name: string;
  row: ProofRun["row"];
  targets: Target[];
  /** Missing for a control, which sets the pace for the others. */
  limitMs?: number;
  /** Set where the rules only expect to ask for this run. They get no result, and go on at once. */
  isForecast?: true;
};

export type Judgement = {
  reason: Reason;
  failedBefore?: Test[];
  stillFailing?: Test[];
  broken?: Test[];
  notes?: string[];
  /** What to run to see the new tests' result. */
  repeat?: Target[];
  logTail?: string;
};

export type Judging<Result> = Generator<Trial[], Result, Run[]>;

/** The trials may run at the same time. */
export function* runAll<const Trials extends Trial[]>(
  ...trials: Trials
): Judging<{ [Index in keyof Trials]: Run }> {
  return (yield trials) as { [Index in keyof Trials]: Run };
}

const listed = 20;

/** A note on each of the first few, and a count of the rest. */
export function notesOn(prefix: string, titles: string[]): string[] {
  const more = titles.length > listed ? [`${prefix}: ${titles.length - listed} more`] : [];
  return [...titles.slice(0, listed).map((title) => `${prefix}: ${title}`), ...more];
}
