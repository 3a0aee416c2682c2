import { hang, type Reported } from "../results.ts";
import { readJunit } from "./junit-format.ts";
import type { Output, Runner } from "./runner.ts";
import { looksLikeTap, parseTap, readAssertions, readCommented, readSubtests } from "./tap-format.ts";

export const exitCodeTest = "(exit code)";
export const isExitCode = ({ name }: Reported) => name[0] === exitCodeTest;

/** Any other command: read as JUnit XML or TAP if it gives either, and else as one test. */
export const command: Runner = {
  sharesProcess: true,
  command: (start) => `
    started=$(mktemp) now=$(mktemp)
    # File times advance in ticks, and a report written within this one would not count as newer.
    until [ "$now" -nt "$started" ]; do sleep 0.002; touch "$now"; done
    # A file that uses node:test prints TAP only when asked.
    if NODE_OPTIONS=--test-reporter=tap node -v >/dev/null 2>&1; then export NODE_OPTIONS="$NODE_OPTIONS --test-reporter=tap"; fi
    (\n${start}\n)
    code=$?
    [ -s "$DOCKET_REPORT" ] || find . -name node_modules -prune -o -name '*.xml' -newer "$started" \\
      -exec grep -q '<testsuite' {} ';' -exec cat {} + >"$DOCKET_REPORT"
    exit $code`,
  read(output) {
    const tests = readReport(output);
    if (tests.length > 0) return tests;
    if (output.timedOut) return [hang("")];
    const message = `Exit code ${output.code}.\n${output.log.slice(-1900)}`;
    const name = [exitCodeTest];
    return [
      output.code === 0
        ? { file: "", name, status: "passed" }
        : { file: "", name, status: "failed", message },
    ];
  },
};

function readReport(output: Output): Reported[] {
  const { report } = output;
  const xmlAt = report.search(/<testsuites?\b/);
  if (xmlAt >= 0) return readJunit(report.slice(xmlAt), output.locate);
  if (/^TAP version 13\n# /m.test(report) && !/^# Subtest: /m.test(report))
    return readCommented(report, "", output);
  if (!looksLikeTap(report)) return [];
  const block = parseTap(report);
  const ran = { ...block, points: block.points.filter(({ skip, todo }) => !skip && !todo) };
  return [...readSubtests(block, "", output), ...readAssertions(ran, "")];
}
