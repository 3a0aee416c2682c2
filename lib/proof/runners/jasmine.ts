import { readEvents } from "./reading.ts";
import type { Runner } from "./runner.ts";

/** jasmine does not say which file a test is in. */
const helper = `
const { appendFileSync } = require("fs");
const { DOCKET_REPORT } = process.env;
const suites = [];

function record(event, { description = "", failedExpectations = [] }, isTest) {
  const message = failedExpectations.map(({ message, stack }) => message + "\\n" + (stack || "")).join("\\n");
  const line = { event, file: "", name: [...suites, description], isTest, message };
  if (isTest || message) appendFileSync(DOCKET_REPORT, JSON.stringify(line) + "\\n");
}

module.exports = class {
  suiteStarted({ description }) { suites.push(description); }
  specStarted(result) { record("started", result, true); }
  specDone(result) { record(/^(passed|failed)$/.test(result.status) ? result.status : "skipped", result, true); }
  suiteDone(result) { suites.pop(); record("failed", result, false); }
  jasmineDone(result) { record("failed", result, false); }
};
`;

export const jasmine: Runner = {
  program: /^jasmine$/,
  dropped: /^--(fail-fast|stop-on-failure|reporter|random|seed|parallel)$/,
  sharesProcess: true,
  helper,
  // In a random order, tests of the same name would change places between runs.
  command: (start, paths) => `${start} --random=false --reporter="$DOCKET_HELPER" ${paths}`,
  read: readEvents,
};
