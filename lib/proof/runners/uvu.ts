import { quote } from "../shell.ts";
import { asPattern } from "../text.ts";
import { readEvents } from "./reading.ts";
import type { Runner } from "./runner.ts";

/** uvu prints a dot for each test and has no reporters. It binds each suite's tests as it queues them. */
const helper = `
const { appendFileSync, existsSync } = require("fs");
const { join } = require("path");
const { DOCKET_REPORT } = process.env;
const { bind } = Function.prototype;

function watch(suite, title) {
  const queued = (globalThis.UVU_QUEUE[globalThis.UVU_INDEX || 0] || [])[0] || "";
  const file = [...process.argv.slice(2), "."].map((dir) => join(dir, queued)).find((path) => existsSync(path));
  const record = (event, name, error) => {
    const [message, details] = [error && (error.stack || String(error)), error && error.details];
    const line = { event, file, name: [title, name].filter(Boolean), isTest: true, message: [message, details].join("\\n") };
    appendFileSync(DOCKET_REPORT, JSON.stringify(line) + "\\n");
  };
  const [setUp, tearDown] = [suite.bEach, suite.aEach];
  Object.assign(suite, { bEach: [], aEach: [] });
  for (const test of suite.only.length > 0 ? suite.only : suite.tests) {
    const { name, handler } = test;
    test.handler = async (state) => {
      record("started", name);
      try {
        try {
          for (const step of [...setUp, handler]) await step(state);
        } finally {
          for (const step of tearDown) await step(state);
        }
      } catch (error) {
        record("failed", name, error);
        throw error;
      }
      record("passed", name);
    };
  }
}

if (/\\buvu\\b/.test(process.argv[1])) {
  Function.prototype.bind = function (self, suite, title) {
    if (this.name === "runner" && suite && Array.isArray(suite.bEach)) watch(suite, title);
    return bind.apply(this, arguments);
  };
}
`;

export const uvu: Runner = {
  program: /^uvu$/,
  takesValue: /^(-[irC]|--(ignore|require|cwd))$/,
  dropped: /^(-b|--bail)$/,
  // It takes a folder and a pattern.
  select: (files) => `. ${quote(`^(${files.map(asPattern).join("|")})$`)}`,
  sharesProcess: true,
  helper,
  // Its own --require would stop it from loading ES modules. The script may have set NODE_OPTIONS too.
  command: (start, paths) => `
    export NODE_OPTIONS="$NODE_OPTIONS --require $DOCKET_HELPER"
    ${start.replace(/\bNODE_OPTIONS=/, '$&"$NODE_OPTIONS "')} ${paths}`,
  read: readEvents,
};
