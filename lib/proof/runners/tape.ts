import { matchingFiles } from "./discover.ts";
import type { Runner } from "./runner.ts";
import { readCommented } from "./tap-format.ts";

const mark = "docket:next-file";

/** tape runs tests in the order that they were defined, so an empty test after each file shows where it ends. */
const helper = `require(require.resolve("tape", { paths: [process.cwd()] }))("${mark}", (t) => t.end());`;

export const tape: Runner = {
  program: /^(tape|tape-es|babel-tape-runner)$/,
  takesValue: /^(-r|--require|-i|--ignore|--ignore-pattern)$/,
  // One uncaught error ends tape's process, and would take every later file with it.
  discover: matchingFiles,
  helper,
  command: (start, paths) => `${start} ${paths}`,
  together: (start, paths) => `
    marks=$(mktemp -d) files=() count=0
    for file in ${paths}; do
      cp "$DOCKET_HELPER" "$marks/$((++count)).cjs"
      files+=("$file" "$marks/$count.cjs")
    done
    (sleep 60; kill -KILL 0) &
    ${start} "\${files[@]}" > "$DOCKET_REPORT" || exit
    [ "$(grep -acx '# ${mark}' "$DOCKET_REPORT")" = $count ] && [ "$(grep -ac '^TAP version' "$DOCKET_REPORT")" = 1 ] &&
      grep -a '^# \\|^1\\.\\.' "$DOCKET_REPORT" | grep -a -B1 '^1\\.\\.' | grep -aqx '# ${mark}'`,
  read(output) {
    const tests = readCommented(output.report, "", output);
    let ended = 0;
    return tests.flatMap((test) => {
      if (output.files.length < 2 || test.name[0] !== mark)
        return { ...test, file: output.files[ended] ?? "" };
      ended++;
      return [];
    });
  },
};
