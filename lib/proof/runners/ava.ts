import { crash, hang } from "../results.ts";
import { isSupportPath, isTestPath } from "../test-paths.ts";
import { isScript, matchingFiles } from "./discover.ts";
import type { Runner } from "./runner.ts";
import { parseTap, readAssertions } from "./tap-format.ts";

const outsideTests =
  /^(Uncaught exception|Unhandled rejection|.* exited (with|due)|No tests found|Exited because)/i;

export const ava: Runner = {
  program: /^ava$/,
  takesValue: /^(-[cmT]|--(config|concurrency|match|timeout|node-arguments))$/,
  dropped: /^(-[tuvw]|--(tap|verbose|watch|fail-fast|update-snapshots))$/,
  // A title's prefix depends on which other files run, so only a lone file gives stable names.
  discover(paths, files) {
    if (paths.length > 0) return matchingFiles(paths, files);
    const isHelper = (file: string) => isSupportPath(file) || /(^|\/)_[^_]|\.(test-)?d\.ts$/.test(file);
    return files.filter((file) => isScript(file) && isTestPath(file) && !isHelper(file));
  },
  command: (start, paths) => `
    ${start} --tap --no-fail-fast ${paths} >"$DOCKET_REPORT"
    code=$?
    # A file that ava's own settings leave out has no tests, and that is no failure.
    if grep -q '^# tests 0' "$DOCKET_REPORT" && ! grep -q '^not ok' "$DOCKET_REPORT"; then code=0; fi
    exit $code`,
  read({ report, log, files: [file = ""] }) {
    // ava 6 crashes as it reports its own time-out.
    const timeout = log.includes("TapReporter.writeTimeout") ? [hang(file)] : [];
    return readAssertions(parseTap(report), file)
      .filter(({ name }) => !/^(No tests found|Couldn.t find any files)/.test(`${name}`))
      .map((test, index, all) => {
        // An uncaught error looks like a test that is named after it, just before the file's exit.
        const isUncaught = /exited with a non-zero/.test(`${all[index + 1]?.name}`);
        const isCrash =
          isUncaught ||
          outsideTests.test(`${test.name}`) ||
          !/^\s*(name|assertion|message):/m.test(`${test.message}`);
        return test.status === "failed" && isCrash ? crash(file, test.message ?? "") : test;
      })
      .concat(timeout);
  },
};
