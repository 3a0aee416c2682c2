/** Each runner for real, from the registry or the machine. */
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { memoryIn } from "#lib/sandbox/memory.ts";
import { type Files, library, manifest, names, project, scratch } from "#testing/proofs.ts";

const devDependencies = {
  ava: "6.4.1",
  jasmine: "5.12.0",
  jest: "30.2.0",
  mocha: "11.7.5",
  tap: "21.1.1",
  tape: "5.9.0",
  tsd: "0.33.0",
  typescript: "5.9.3",
  uvu: "0.5.6",
  vitest: "3.2.4",
};

const withRunner = (script: string, files: Files) =>
  project({
    "package.json": manifest(script, { devDependencies }),
    "lib.js": library.buggy,
    ...files,
  });

const lib = 'const lib = require("../lib.js");';
const assert = 'const assert = require("node:assert");';
const dialects = {
  jest: {
    head: `${lib}${assert}`,
    test: (name: string, check: string) => `test("${name}", () => assert(${check}));`,
  },
  vitest: {
    head: 'import lib from "../lib.js"; import { test, assert } from "vitest";',
    test: (name: string, check: string) => `test("${name}", () => assert(${check}));`,
  },
  mocha: {
    head: `${lib}${assert}`,
    test: (name: string, check: string) => `it("${name}", () => assert(${check}));`,
  },
  tape: {
    head: `${lib}const test = require("tape");`,
    test: (name: string, check: string) => `test("${name}", async (t) => t.ok(${check}));`,
  },
  tap: {
    head: `${lib}const { test } = require("tap");`,
    test: (name: string, check: string) => `test("${name}", async (t) => t.ok(${check}));`,
  },
  uvu: {
    head: `${lib}${assert}const { test } = require("uvu");`,
    test: (name: string, check: string) => `test("${name}", () => assert(${check})); test.run();`,
  },
  ava: {
    head: `${lib}const test = require("ava");`,
    test: (name: string, check: string) => `test("${name}", (t) => { t.true(${check}); });`,
  },
};

function suiteIn(runner: keyof typeof dialects, script: string, files: Files = {}) {
  const { head, test } = dialects[runner];
  const file = (...lines: string[]) => [head, test("keeps", "lib.abs(1) === 1"), ...lines, ""].join("\n");
  const { prove, host } = withRunner(script, { "test/abs.test.js": file(), ...files });
  return {
    prove,
    host,
    file,
    negates: test("negates", "lib.abs(-1) === 1"),
    doubles: test("doubles", "lib.double(2) === 4"),
  };
}

// The tests share one install of all the runners, which takes minutes on a busy machine.
beforeAll(async () => {
  const proof = await withRunner("node --test", {}).prove({ "test/empty.test.js": "// Nothing." });
  expect(proof.reason, proof.logTail ?? "").not.toContain("install");
}, 900_000);

test.for([
  ["jest", "eslint . && jest --coverage --bail"],
  ["vitest", "vitest run --coverage"],
  ["mocha", "nyc mocha --reporter dot --bail"],
  ["tape", "tape 'test/**/*.js' | tap-spec"],
  ["tap", "tap"],
  ["ava", "xo && ava"],
  ["uvu", "NODE_OPTIONS=--no-warnings c8 uvu test -b"],
] as const)("%s names the test that fails", async ([runner, script]) => {
  const { prove, file, negates } = suiteIn(runner, script);
  const proof = await prove({ "test/abs.test.js": file(negates) });
  expect([proof.verdict, names(proof.failedBefore)]).toEqual(["reproduced", ["test/abs.test.js > negates"]]);
  expect(proof.runs.map(({ passed, failed }) => `${passed}/${failed}`)).toEqual(["1/0", "1/1", "1/1"]);
});

test("so does jasmine, which names no file", async () => {
  const { prove, file, negates } = suiteIn("mocha", "jasmine test/*.js --fail-fast");
  const proof = await prove({ "test/abs.test.js": file(`describe("abs", () => { ${negates} });`) });
  expect([proof.verdict, names(proof.failedBefore)]).toEqual(["reproduced", ["abs > negates"]]);
});

test.for([
  ["tape", "tape test/*.js", "{ throw new Error('negative'); }"],
  ["mocha", "mocha", "process.exit(0);"],
] as const)("%s charges the end of its process to the open test", async ([runner, script, end]) => {
  const ending = library.buggy.replace("=> n;", `=> { if (n < 0) ${end} return n; };`);
  const { prove, file, negates, doubles } = suiteIn(runner, script, { "lib.js": ending });
  const proof = await prove({ "test/abs.test.js": file(negates.replace("async ", ""), doubles) });
  expect([proof.verdict, names(proof.failedBefore)]).toEqual(["reproduced", ["test/abs.test.js > negates"]]);
});

test("tape's files keep their tests when they share a process, and get their own if the fix ends it", async () => {
  const { head, test } = dialects.tape;
  const { prove, file, negates } = suiteIn("tape", "tape test/*.js", {
    "test/double.test.js": head + test("doubles", "lib.double(2) === 4"),
    "test/zero.test.js": head + test("is zero", "lib.abs(0) === 0"),
  });
  const exiting = library.fixed.replace("n * 2", "process.exit(0)");
  const proof = await prove({ "lib.js": exiting, "test/abs.test.js": file(negates) });
  expect([proof.verdict, names(proof.broken)]).toEqual(["breaks-others", ["test/double.test.js > doubles"]]);
  expect(proof.runs.map(({ passed }) => passed)).toEqual([3, 1, 1, 2, 2, 3, 1, 3, 3]);
});

test("a break that shows only when tape's files share a process is still a break", async () => {
  const { head, test } = dialects.tape;
  const { prove, file, negates } = suiteIn("tape", "tape test/*.js", {
    "test/leak.test.js": head + test("leaks nothing", "!globalThis.last"),
  });
  const leaking = library.fixed.replace("(n < 0", "((globalThis.last = n) < 0");
  const proof = await prove({ "lib.js": leaking, "test/abs.test.js": file(negates) });
  expect([proof.verdict, names(proof.broken)]).toEqual([
    "breaks-others",
    ["test/leak.test.js > leaks nothing"],
  ]);
});

test("a crash that shows only when tape's files share a process is no proof", async () => {
  const { head, test } = dialects.tape;
  const { prove, file, negates } = suiteIn("tape", "tape test/*.js", {
    "test/double.test.js": head + test("doubles", "lib.double(2) === 4"),
  });
  const crashing = library.fixed
    .replace("(n < 0", "((globalThis.last = n) < 0")
    .replace("n * 2", "(globalThis.last ? process.exit(1) : n * 2)");
  expect(await prove({ "lib.js": crashing, "test/abs.test.js": file(negates) })).toMatchObject({
    verdict: "inconclusive",
    reason: expect.stringContaining("in one process"),
  });
});

test("ava's report of a file that does not load is no reproduction", async () => {
  const { prove, file } = suiteIn("ava", "ava");
  const proof = await prove({ "test/abs.test.js": file("lib.abs(undefined).toFixed();") });
  expect(proof).toMatchObject({ verdict: "inconclusive", reason: expect.stringContaining("fail to load") });
});

test("mocha charges a bug that shows in `beforeEach` to the test that it sets up", async () => {
  const throwing = library.buggy.replace("=> n;", "=> n.toFixed(n) * 1;");
  const { prove, file, doubles } = suiteIn("mocha", "mocha", { "lib.js": throwing });
  const proof = await prove({
    "test/abs.test.js": file(`describe("set up", () => { beforeEach(() => lib.abs(-1)); ${doubles} });`),
  });
  expect([proof.verdict, names(proof.failedBefore)]).toEqual([
    "reproduced",
    ["test/abs.test.js > set up > doubles"],
  ]);
});

test("a new `only` silences the other tests, which mocha does not even mention", async () => {
  const { prove, file, negates } = suiteIn("mocha", "mocha");
  const proof = await prove({
    "lib.js": library.fixed,
    "test/abs.test.js": file(negates.replace("it(", "it.only(")),
  });
  expect([proof.verdict, names(proof.broken)]).toEqual(["breaks-others", ["test/abs.test.js > keeps"]]);
});

test("a test marked as expected to fail is not a fix for breaking it", async () => {
  const { prove, file, doubles } = suiteIn("jest", "jest");
  const marked = file(doubles.replace("test(", "test.failing("));
  expect((await prove({ "lib.js": library.careless, "test/abs.test.js": marked })).verdict).toBe(
    "inconclusive",
  );
});

test("jest's compiled files reach the later runs, and hide no break", async () => {
  const inherits = 'require("fs").globSync("/tmp/jest*/jest-transform-cache-*/*/double*").length > 0';
  const { head, test } = dialects.jest;
  const { prove, host, file, negates } = suiteIn("jest", "jest", {
    "test/double.test.js": head + test("doubles", "lib.double(2) === 4"),
  });
  host.memory = memoryIn(join(scratch, "memory"));
  const proof = await prove({
    "lib.js": library.careless,
    "test/abs.test.js": file(
      negates,
      test("inherits", inherits).replace("test(", "if (process.argv.join().includes('abs')) test("),
    ),
  });
  expect([proof.verdict, names(proof.broken)]).toEqual(["breaks-others", ["test/double.test.js > doubles"]]);
  expect(proof.runs.slice(1, 5).map(({ passed }) => passed)).toEqual([2, 2, 3, 3]);
});

test("a known failure that the fix turns into a test of another name is not a removed test", async () => {
  const { head, test } = dialects.ava;
  const known = test("is known", "lib.abs(-1) === 1").replace("test(", "test.failing(");
  const { prove, file, negates } = suiteIn("ava", "ava", {
    "test/abs.test.js": head + test("keeps", "true") + known,
  });
  expect((await prove({ "lib.js": library.fixed, "test/abs.test.js": file(negates) })).verdict).toBe(
    "proven",
  );
});

test("runner settings that leave a broken test out are breaks-others", async () => {
  const { head, test } = dialects.mocha;
  const { prove, file, negates } = suiteIn("mocha", "mocha", {
    "test/double.test.js": head + test("doubles", "lib.double(2) === 4"),
  });
  const ignoring = { ".mocharc.json": '{ "ignore": "test/double.test.js" }' };
  const proof = await prove({ ...ignoring, "lib.js": library.careless, "test/abs.test.js": file(negates) });
  expect([proof.verdict, names(proof.broken)]).toEqual(["breaks-others", ["test/double.test.js > doubles"]]);
});

test("bun's tests are told apart, and a file that does not load is no reproduction", async () => {
  const { file, negates } = suiteIn("jest", "bun test");
  const { prove } = project({
    "package.json": manifest("bun test --coverage", { packageManager: "bun@1" }),
    "lib.js": library.buggy,
    "test/abs.test.js": file(),
  });
  const tests = file(`describe("abs", () => describe("below zero", () => { ${negates} }));`);
  const proof = await prove({ "lib.js": library.fixed, "test/abs.test.js": tests });
  expect([proof.verdict, names(proof.failedBefore)]).toEqual([
    "proven",
    ["test/abs.test.js > abs > below zero > negates"],
  ]);
  expect((await prove({ "test/abs.test.js": file("throw 1;") })).verdict).toBe("inconclusive");
});

test("a script that uses node:test has its subtests told apart, so an old failure hides no new one", async () => {
  const file = (
    ...checks
  ) => `${lib}${assert}console.log("# connecting");require("node:test")("all", async (t) => {
    ${checks.map((check) => `await t.test("${check}", () => assert(${check}));`).join("\n")} });`;
  const { prove } = project({
    "package.json": manifest("node test/index.js"),
    "lib.js": library.buggy,
    "test/index.js": file("true", "false"),
  });
  const proof = await prove({ "test/index.js": file("true", "false", "lib.abs(-1) > 0") });
  expect([proof.verdict, names(proof.failedBefore)]).toEqual(["reproduced", ["all > lib.abs(-1) > 0"]]);
});

describe("types", () => {
  const declaration = (type: string) => `export declare function abs(n: number): ${type};\n`;

  test("tsc's diagnostics are the results of a type test", async () => {
    const { prove } = withRunner("node --test test/*.test.js", { "index.d.ts": declaration("unknown") });
    const check = 'import { abs } from "./index.js";\nexport const result: number = abs(-1);\n';
    const proof = await prove({ "index.d.ts": declaration("number"), "abs.test-d.ts": check });
    expect([proof.verdict, names(proof.failedBefore)]).toEqual([
      "proven",
      ["abs.test-d.ts > TS2322: Type 'unknown' is not assignable to type 'number'."],
    ]);
  });

  test("so are tsd's", async () => {
    const head = 'import { expectType } from "tsd";\nimport { abs } from "./index.js";\n';
    const { prove } = withRunner("tsd", { "index.d.ts": declaration("unknown"), "index.test-d.ts": head });
    const proof = await prove({ "index.test-d.ts": `${head}expectType<number>(abs(-1));\n` });
    expect([proof.verdict, proof.failedBefore[0]?.message]).toEqual([
      "reproduced",
      expect.stringContaining("index.test-d.ts:3"),
    ]);
  });
});

describe("beyond JavaScript", () => {
  test("pytest, where an inherited test belongs to the file that runs it", async () => {
    const tests = "from lib import absolute\n\ndef test_keeps():\n    assert absolute(1) == 1\n";
    const negates = "\nfrom signs import Signs\nclass TestSign(Signs):\n    run = staticmethod(absolute)\n";
    const { prove } = project({
      "lib.py": "def absolute(n):\n    return n\n",
      "tests/test_lib.py": tests,
      "tests/signs.py": "class Signs:\n    def test_negates(self):\n        assert self.run(-1) == 1\n",
    });
    const proof = await prove({
      "lib.py": "def absolute(n):\n    return abs(n)\n",
      "tests/test_lib.py": tests + negates,
    });
    expect([proof.verdict, names(proof.failedBefore)]).toEqual([
      "proven",
      ["tests/test_lib.py > TestSign > test_negates"],
    ]);
  });

  test("go test, where a panic is charged to its subtest", async () => {
    const tests = 'package sums\n\nimport "testing"\n\nfunc TestOne(t *testing.T) { First([]int{1}) }\n';
    const empty = 'func TestFew(t *testing.T) { t.Run("none", func(t *testing.T) { First(nil) }) }\n';
    const source = "package sums\n\nfunc First(all []int) int { return all[0] }\n";
    const { prove } = project({
      "go.mod": "module example.com/m\n\ngo 1.19\n",
      "sums/sums.go": source,
      "sums/sums_test.go": tests,
    });
    const proof = await prove({ "sums/sums_test.go": tests + empty });
    expect([proof.verdict, names(proof.failedBefore)]).toEqual(["reproduced", ["sums > TestFew > none"]]);
    expect(proof.failedBefore[0]?.message).toContain("index out of range");
  });

  const formats = {
    TAP: 'echo 1..$(wc -l <tests/cases); while read n; do [ "$(sh abs.sh $n)" -gt 0 ] && echo "ok - abs $n" || echo "not ok - abs $n"; done <tests/cases',
    "JUnit XML":
      '(echo "<testsuite>"; while read n; do echo "<testcase name=\'abs $n\'>"; [ "$(sh abs.sh $n)" -gt 0 ] || echo "<failure message=\'negative\'/>"; echo "</testcase>"; done <tests/cases; echo "</testsuite>") >results.xml',
  };

  test.for(Object.entries(formats))("any command that gives %s", async ([, runner]) => {
    const { prove } = project({ "abs.sh": 'echo "$1"', "tests/run.sh": runner, "tests/cases": "1\n" });
    const proof = await prove(
      { "abs.sh": 'echo "$1" | tr -d -', "tests/cases": "1\n-2\n" },
      { project: { test: "sh tests/run.sh" } },
    );
    expect([proof.verdict, names(proof.failedBefore)]).toEqual(["proven", ["abs -2"]]);
  });
});
