import { expect, test } from "vitest";
import { workTree } from "#lib/sandbox/sandbox.ts";
import { plan } from "#testing/plans.ts";
import { excuseFor } from "./excuses.ts";
import type { Test } from "./results.ts";
import { exitCodeTest } from "./runners/command.ts";

const file = "test/a.test.js";

function failure(error: string, thrownIn = file): Test {
  const message = `${error}\n    at run (${workTree}/${thrownIn}:3:1)`;
  return { file, name: ["a"], status: "failed", message, suite: 0, occurrence: 1 };
}

test("a name that a rename brings in is missing at the base, but one that the fix only calls is not", () => {
  const planned = plan(
    { "lib.js": "// Can add.\nconst api = { sum: (a) => a };" },
    {
      "lib.js": "// Can add.\nconst api = { add: (a) => a.map(Number) };",
      [file]: "lib.add([1]).map(String);",
    },
  );
  expect(excuseFor(failure("TypeError: lib.add is not a function"), planned)).toBe("missing");
  expect(excuseFor(failure("TypeError: lib.sum(...).map is not a function"), planned)).toBeUndefined();
});

const absent = (path: string) => `Error: ENOENT: no such file or directory, open '${path}'`;

test.for([
  ["TypeError: assert.equals is not a function", file, "faulty"],
  ["TypeError: expect(...).toEquals is not a function", file, "faulty"],
  ["TypeError: assert.equals is not a function", "lib.js", undefined],
  ["TypeError: result.map is not a function", file, undefined],
  [absent(`${workTree}/test/forgot.txt`), file, "faulty"],
  [absent(`${workTree}/test/forgot.txt`), "lib.js", undefined],
  [absent(`${workTree}/test/output/a.txt`), file, undefined],
  ['FetchError: [GET] "https://example.com/1": <no response> fetch failed', "lib.js", "offline"],
  ['FetchError: [GET] "http://127.0.0.1:80/1": <no response> fetch failed', "lib.js", undefined],
  [absent("/var/test/a.txt"), file, undefined],
] as const)("%s, thrown in %s, has the excuse %s", ([error, thrownIn, excuse]) => {
  expect(excuseFor(failure(error, thrownIn), plan({}, { [file]: "new" }))).toBe(excuse);
});

test.for([
  ["Error: Cannot find module 'its-helper'\nRequire stack:\n- /sandbox/work/lib.js", "notInstalled"],
  ["Error: Install @docs/tool to use this option.", "notInstalled"],
  ["Error: spawn render ENOENT", "notInstalled"],
  ["AssertionError: -1 == 1", undefined],
] as const)("where a dependency was left out, %s has the excuse %s", ([error, excuse]) => {
  const planned = plan({}, { [file]: "new" });
  expect(excuseFor(failure(error, "lib.js"), planned)).toBeUndefined();
  expect(excuseFor(failure(error, "lib.js"), planned, ["@docs/tool"])).toBe(excuse);
});

test("a syntax error that TSTyche reports is no reproduction", () => {
  const script = { ...failure("Exit code 1.\nError: ')' expected. ts(1005)"), name: [exitCodeTest] };
  expect(excuseFor(script, plan({}, { [file]: "new" }))).toBe("unloadable");
});

test("an export that the project itself lacks is not blamed on a dependency that was left out", () => {
  const lacking = (module: string) =>
    failure(`SyntaxError: The requested module '${module}' does not provide an export`);
  expect(excuseFor(lacking("../lib.js"), plan({}, { [file]: "new" }), ["docs"])).toBe("missing");
  expect(excuseFor(lacking("parser"), plan({}, { [file]: "new" }), ["docs"])).toBe("notInstalled");
});

test("an undefined variable is the test's own mistake, even where the runner gives only the words", () => {
  const bare = { ...failure(""), message: "normalize is not defined" };
  expect(excuseFor(bare, plan({}, { [file]: "new" }))).toBe("faulty");
});
