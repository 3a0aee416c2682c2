import { matchingFiles } from "./discover.ts";
import type { Runner } from "./runner.ts";
import { readCommented } from "./tap-format.ts";

const mark = "docket:next-file";

/** tape runs tests in the order that they were defined, so an empty test after each file shows where it ends. */
const helper = `require(require.resolve("tape", { paths: [process.cwd()] }))("${mark}", (t) => t.end());`;

/**
 * Whether every file ended, and every failure is in one of their tests. Such failures count, or a break that
 * shows only beside other files, as the project itself runs them, would vanish when each got its own process.
 */
const isWhole = String.raw`
  /^TAP version/ { starts++ }
  /^# / && !ended { inMark = $0 == "# ${mark}"; marks += inMark }
  /^not ok/ && inMark { strays++ }
  /^1\.\./ { ended = 1 }
  END { exit !(starts == 1 && marks == count && ended && inMark && !strays) }`;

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
    ${start} "\${files[@]}" > "$DOCKET_REPORT" || grep -aq '^# fail  *[1-9]' "$DOCKET_REPORT" || exit
    awk -v count=$count '${isWhole}' "$DOCKET_REPORT"`,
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
