import { readJestReport } from "./jest.ts";
import type { Runner } from "./runner.ts";

export const vitest: Runner = {
  program: /^vitest$/,
  takesValue:
    /^(-[crt]|--(config|root|dir|project|workspace|mode|environment|pool|reporter|outputFile|exclude|bail|retry|shard|maxWorkers|testTimeout|testNamePattern))$/,
  dropped:
    /^(run|watch|dev|-[uw]|--(run|watch|ui|bail|update|changed|reporter|outputFile.*|(no-)?coverage.*))$/,
  // Before version 1, it reads `--coverage.enabled=false` as true.
  command: (start, paths) =>
    `${start} --run --no-coverage.enabled --reporter=default --reporter=json --outputFile.json="$DOCKET_REPORT" ${paths}`,
  // The report has only an error's stack, and that of a time-out is borrowed from where the test was defined.
  read: (output) =>
    readJestReport(output).map((test) => ({
      ...test,
      message: test.message?.replace(/^Error: STACK_TRACE_ERROR/, "Error: The test timed out."),
    })),
};
