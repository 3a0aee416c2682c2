import { z } from "zod";
import type { Reported } from "../results.ts";
import { matchingFiles } from "./discover.ts";
import { cutShort, parseJsonLines } from "./reading.ts";
import type { Runner } from "./runner.ts";

/**
 * Both the reporter and, in the test's own process, a witness of early exits. The runner sends its events
 * asynchronously, so those of a test that ends the process never reach a reporter.
 */
const helper = `
const { appendFileSync } = require("node:fs");
const { inspect } = require("node:util");
const { DOCKET_REPORT, NODE_TEST_CONTEXT } = process.env;
const write = (line) => appendFileSync(DOCKET_REPORT, JSON.stringify(line) + "\\n");

if (NODE_TEST_CONTEXT && !process.env.DOCKET_WITNESS) {
  process.env.DOCKET_WITNESS = "1";
  const tests = new Map();
  const namesOf = (test) => (test.parent ? [...namesOf(test.parent), test.name] : []);
  const init = (id, type, trigger, resource) => type === "Test" && tests.set(id, resource);
  // A process that aborts, as it does when it is out of memory, has no last word.
  const before = (id) => {
    const test = tests.get(id);
    if (test?.parent && test.constructor.name === "Test") write({ type: "enter", open: namesOf(test) });
  };
  require("node:async_hooks").createHook({ init, before }).enable();
  const ofKind = (kind) => [...tests.values()].filter((test) => test.parent && kind.test(test.constructor.name));
  const resultOf = (test) => {
    const { cause, failureType = "subtestsFailed" } = test.error ?? {};
    const isSkipped = test.skipped || test.isTodo || test.expectFailure || failureType === "cancelledByParent";
    if (isSkipped || failureType === "subtestsFailed") return { name: namesOf(test), status: isSkipped ? "skipped" : "passed" };
    return { name: namesOf(test), status: "failed", message: String(cause?.stack ?? cause ?? test.error) };
  };
  process.on("exit", () => {
    const open = [...tests.values()].findLast((test) => test.parent && test.startTime && !test.endTime);
    if (open) write({ type: "exit", open: namesOf(open) });
    write({ type: "results", results: ofKind(/^Test$/).filter((test) => test.endTime).map(resultOf) });
  });

  // A test that fails often skips its last line, which closes a server. Without a failure, staying on is a hang.
  // A timer, a child or a request may be what the file waits for before it defines more tests.
  let seen = 0;
  setInterval(() => {
    const all = ofKind(/^(Test|Suite)$/);
    const held = process.getActiveResourcesInfo().join();
    const onlyServes = /TCPServerWrap/.test(held) && !/Timeout|Immediate|Process|Req|Connect/.test(held);
    const isOver = onlyServes && all.every((test) => test.endTime) && all.some((test) => resultOf(test).status === "failed");
    if (isOver && seen === all.length) process.exit(1);
    seen = isOver ? all.length : 0;
  }, 3000).unref();
}

module.exports = async function* (events) {
  for await (const { type, data } of events) {
    if (type === "test:stderr") process.stderr.write(data.message);
    if (type === "test:diagnostic" && /^(Error|Warning)/.test(data.message)) console.error(data.message);
    if (!/^test:(start|pass|fail)$/.test(type)) continue;
    const error = data.details?.error;
    const cause = error?.cause ?? error;
    write({
      type,
      name: data.name,
      nesting: data.nesting,
      isSuite: data.details?.type === "suite",
      isSkipped: Boolean(data.skip || data.todo || data.expectFailure),
      failureType: error?.failureType,
      isKilled: Boolean(error?.signal),
      message: error && (typeof cause === "string" ? cause : (cause.stack ?? inspect(cause))),
    });
  }
};
`;

const event = z.union([
  z.object({ type: z.literal("enter"), open: z.array(z.string()) }),
  z.object({ type: z.literal("exit"), open: z.array(z.string()) }),
  z.object({
    type: z.literal("results"),
    results: z.array(
      z.object({
        name: z.array(z.string()),
        status: z.enum(["passed", "failed", "skipped"]),
        message: z.string().optional(),
      }),
    ),
  }),
  z.object({
    type: z.enum(["test:start", "test:pass", "test:fail"]),
    name: z.string(),
    nesting: z.number(),
    isSuite: z.boolean(),
    isSkipped: z.boolean(),
    isKilled: z.boolean().optional(),
    failureType: z.string().optional(),
    message: z.string().optional(),
  }),
]);

const defaultPatterns = ["**/{test,test-*,*[._-]test}.?(c|m)[jt]s", "**/test/**/*.?(c|m)[jt]s"];

export const node: Runner = {
  takesValue:
    /^(-r|-C|--(require|import|(experimental-)?loader|conditions|env-file|test-[\w-]*(reporter|destination|pattern|concurrency|timeout|include|exclude|setup)))$/,
  dropped: /^--(watch|test-reporter.*|test-coverage.*|experimental-test-coverage|test-update-snapshots)$/,
  // Events name the file that called `test`, which may be a helper, so each file gets its own start.
  discover: (paths, files) => matchingFiles(paths.length > 0 ? paths : defaultPatterns, files),
  helper,
  command: (start, paths) => `${start} --require "$DOCKET_HELPER" --test-reporter="$DOCKET_HELPER" ${paths}`,
  read(output) {
    const [file = ""] = output.files;
    let tests: Reported[] = [];
    let witnessed: Reported[] = [];
    const names: string[] = [];
    let open: string[] | undefined;
    let entered: string[] | undefined;
    for (const line of parseJsonLines(output.report, event)) {
      if (line.type === "exit") open = line.open;
      else if (line.type === "results") witnessed = line.results.map((result) => ({ file, ...result }));
      else if (line.type === "enter") entered = line.open;
      else if (line.type === "test:start") names[line.nesting] = line.name;
      else {
        const isFile = line.nesting === 0 && output.locate(line.name) === file;
        const isCancelled = line.failureType === "cancelledByParent";
        const failed = line.type === "test:fail" && line.failureType !== "subtestsFailed";
        if (isFile && line.isKilled && !tests.some(({ name }) => `${name}` === `${entered}`)) open = entered;
        if (isFile || (line.isSuite && !failed) || (isCancelled && !line.message?.includes("pending")))
          continue;
        const status = line.isSkipped ? "skipped" : failed ? "failed" : "passed";
        const name = [...names.slice(0, line.nesting), line.name];
        const message = status === "failed" ? line.message : undefined;
        // A suite fails by itself only in a hook or while it defines its tests.
        tests.push({ file, name, status, message, ...(line.isSuite && { unnamed: "crash" }) });
      }
    }
    // Fake timers that are left in place keep every event from being sent.
    if (tests.length === 0) tests = witnessed;
    const isReported = tests.some(({ name, status }) => status === "failed" && `${name}` === `${open}`);
    return open && !isReported ? [...tests, cutShort(file, open, output)] : tests;
  },
};
