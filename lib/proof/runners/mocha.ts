import { readEvents } from "./reading.ts";
import type { Runner } from "./runner.ts";

/** mocha's own reporters write at the end, and so say nothing of a test that hangs or exits. */
const helper = `
const { appendFileSync } = require("fs");
const { DOCKET_REPORT } = process.env;
const namesOf = (test) => (test.titlePath ? test.titlePath() : [test.fullTitle()]);
const fileOf = (test) => test.file || (test.parent ? fileOf(test.parent) : "");
const neverBail = (suite) => {
  if (suite.bail) suite.bail(false);
  (suite.suites || []).forEach(neverBail);
};

module.exports = function (runner) {
  const record = (event) => (test, error) => {
    const stack = String((error && error.stack) || "");
    const said = error ? String(error.message || error) : "";
    const message = stack.includes(said) ? stack : said + "\\n" + stack;
    const line = { event, file: fileOf(test), name: namesOf(test), isTest: test.type === "test", message };
    appendFileSync(DOCKET_REPORT, JSON.stringify(line) + "\\n");
  };
  neverBail(runner.suite);
  runner.on("test", record("started"));
  runner.on("pass", record("passed"));
  // As in other runners, a test fails if what sets it up does.
  const blamed = (failed) =>
    (failed.type === "hook" && /^"before each"/.test(failed.title) && failed.ctx.currentTest) || failed;
  runner.on("fail", (failed, error) => record("failed")(blamed(failed), error));
  runner.on("pending", record("skipped"));
};
`;

export const mocha: Runner = {
  program: /^_?(ts-)?mocha$/,
  takesValue:
    /^(-[rRtsugfnOp]|-ui|--(require|import|loader|reporter(-options?)?|timeout|slow|ui|grep|fgrep|config|opts|file|ignore|exclude|extension|compilers|globals?|retries|node-option|jobs))$/,
  dropped: /^(-[bwRO]|--(bail|watch|reporter.*|forbid-only|forbid-pending|parallel))$/,
  sharesProcess: true,
  helper,
  // Before version 4, mocha always exits, and refuses the option.
  command: (start, paths) => `
    exits=--exit
    if grep -qs '"version": "[0-3]\\.' "$(dirname "$(realpath "$(command -v mocha)")")/../package.json"; then exits=; fi
    ${start} $exits --reporter "$DOCKET_HELPER" ${paths}`,
  read: readEvents,
};
