/** From what the driver printed to a run. */

import { printable } from "#lib/config/printable.ts";
import type { Finished } from "#lib/sandbox/sandbox.ts";
import { logTail } from "#lib/workspace/shell.ts";
import type { Marker } from "./clues.ts";
import { readDriver, servicesFailed } from "./driver.ts";
import { commandOf, type Job, readJob } from "./jobs.ts";
import type { Trial } from "./judging.ts";
import type { Plan } from "./plan.ts";
import { identify, type Run, type Test } from "./results.ts";
import type { ProofRequest } from "./types.ts";

export function toRun(
  finished: Finished,
  trial: Trial,
  limitMs: number,
  plan: Plan,
  request: ProofRequest,
): Run {
  const command = commandFor(trial.targets, plan, request);
  const empty = { tests: [], command, ms: finished.ms, logTail: "" };
  if (finished.code === servicesFailed)
    return { ...empty, logTail: printable(logTail(finished)), failedAt: "services" };
  const printed = !finished.truncated && readDriver(finished.stdout, limitMs);
  if (!printed) return { ...empty, failedAt: "reports" };
  const { digest, outputs } = printed;
  const jobs = outputs.map((output) => ({ ...(JSON.parse(output.tag) as Job), output }));
  const tests = plan.suites.flatMap((suite, index) => {
    const own = jobs.filter((job) => job.suite === index);
    return identify(
      index,
      own.flatMap(({ files, output }) => readJob(suite, files, output)),
    );
  });
  const side = trial.row === "control" || trial.row === "old-tests" ? "base" : "head";
  const telling = outputs.find(({ code }) => code !== 0) ?? outputs.at(-1);
  return {
    tests: silenceExpectedFailures(tests, plan.clues.expectedToFail[side], side),
    command,
    digest,
    joined: jobs.filter(({ isJoined }) => isJoined).map(({ suite }) => suite),
    ms: finished.ms,
    logTail: printable(telling?.log ?? "")
      .trim()
      .split("\n")
      .slice(-40)
      .join("\n"),
  };
}

export function commandFor(targets: Trial["targets"], plan: Plan, { project }: ProofRequest): string {
  const commands = targets.flatMap(({ suite, files }) => {
    const planned = plan.suites[suite];
    return planned ? [commandOf(planned, files, project.env)] : [];
  });
  return printable(commands.join("; "));
}

/** Marking a test as expected to fail turns it red without a break and green with one. */
function silenceExpectedFailures(tests: Test[], markers: Marker[], side: "base" | "head"): Test[] {
  const silenced = markers.flatMap(({ file, title }) => {
    const inFile = tests.filter((test) => test.file === file && !test.unnamed);
    const titled = inFile.filter((test) => title !== "" && test.name.at(-1)?.endsWith(title));
    return titled.length > 0 || side === "base" ? titled : inFile;
  });
  return tests.map((test) =>
    silenced.includes(test) ? { ...test, status: "skipped", message: undefined } : test,
  );
}
