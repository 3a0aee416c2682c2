/** The proof as its readers get it. */

import { printable } from "#lib/config/printable.ts";
import type { Judgement, Trial } from "./judging.ts";
import type { Plan } from "./plan.ts";
import { commandFor } from "./read-trial.ts";
import { reasons } from "./reasons.ts";
import { type Run, type Test, titleOf, withStatus } from "./results.ts";
import { isExitCode } from "./runners/command.ts";
import type { Setup } from "./trial.ts";
import type { FailedTest, Proof, ProofRequest } from "./types.ts";

export type Recorded = { trial: Trial; run: Run; setup: Setup };

/** One crash can take thousands of tests with it, all with the same long message. */
const mostMessages = 50;

const asFailed = (tests: Test[] = []): FailedTest[] =>
  tests.map((test, index) => ({
    test: titleOf(test),
    message: (index < mostMessages && test.message) || "",
  }));

export function toProof(
  judgement: Judgement,
  recorded: Recorded[],
  { request, plan, startedAt }: { request: ProofRequest; plan: Plan; startedAt: number },
): Proof {
  const [verdict, reason] = reasons[judgement.reason];
  const isPlain = recorded.some(({ run }) => run.tests.some(isExitCode));
  const env = Object.entries(request.project.env ?? {}).map(([name, value]) => `${name}=${value}`);
  const notes = [
    ...(judgement.notes ?? []),
    ...(isPlain ? ["A plain script reports no tests, so its exit code counts as one test."] : []),
    ...(plan.changesHarness
      ? ["The change edits the test runner's settings. They were used with and without the fix."]
      : []),
    ...(env.length > 0 ? [`Every run had: ${env.join(" ")}`] : []),
    ...recorded.flatMap(({ setup }) => setup.notes),
  ];
  const [first, ...rest] = recorded;
  const sum = (values: number[]) => Math.round(values.reduce((total, value) => total + value, 0));
  return {
    verdict,
    reason,
    baseCommit: request.base,
    baseTree: plan.baseTree,
    headTree: plan.headTree,
    testFiles: plan.testFiles.filter(({ is }) => is !== "deleted").map(({ path }) => path),
    failedBefore: asFailed(judgement.failedBefore),
    stillFailing: asFailed(judgement.stillFailing),
    broken: asFailed(judgement.broken),
    notes: [...new Set(notes.map((note) => printable(note)))],
    repeat: judgement.repeat ? commandFor(judgement.repeat, plan, request) : null,
    runs: recorded.map(({ trial, run }) => ({
      row: trial.row,
      command: run.command,
      passed: withStatus(run, "passed").length,
      failed: withStatus(run, "failed").length,
      skipped: withStatus(run, "skipped").length,
      ms: Math.round(run.ms),
    })),
    logTail: judgement.logTail ?? null,
    timings: {
      setupMs: (first?.setup.readyAt ?? Date.now()) - startedAt,
      testMs: sum([
        ...recorded.map(({ run, setup }) => (setup.isEarlier ? 0 : run.ms)),
        ...rest.map(({ setup }) => setup.buildMs),
      ]),
    },
  };
}
