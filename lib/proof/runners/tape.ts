import { matchingFiles } from "./discover.ts";
import type { Runner } from "./runner.ts";
import { readCommented } from "./tap-format.ts";

export const tape: Runner = {
  program: /^(tape|tape-es|babel-tape-runner)$/,
  takesValue: /^(-r|--require|-i|--ignore|--ignore-pattern)$/,
  // One uncaught error ends tape's process, and would take every later file with it.
  discover: matchingFiles,
  command: (start, paths) => `${start} ${paths}`,
  read: (output) => readCommented(output.report, output.files[0] ?? "", output),
};
