import { describe, expect, test } from "vitest";
import {
  doubles,
  goodFix,
  keeps,
  library,
  manifest,
  names,
  negates,
  newTest,
  nodeTests,
  sample,
} from "#testing/proofs.ts";

describe("each verdict", () => {
  test("a test with its fix is proven, by all four rows", async () => {
    const proof = await sample().prove(goodFix);

    expect(proof.verdict).toBe("proven");
    expect(proof.failedBefore).toEqual([
      { test: "test/abs.test.js > negates", message: expect.stringContaining("-1 == 1") },
    ]);
    expect(proof.repeat).toBe("node --test test/abs.test.js");
    expect(proof.runs.map(({ row, passed, failed }) => `${row} ${passed}/${failed}`)).toEqual([
      ...["control 2/0", "before 1/1", "before 1/1", "after 2/0", "after 2/0", "suite 3/0"],
      "old-tests 1/0",
    ]);
  });

  test("the test alone is reproduced", async () => {
    expect((await sample().prove(newTest)).verdict).toBe("reproduced");
  });

  test("a test that already passes is not-reproduced", async () => {
    const passing = nodeTests(keeps, 'test("zero", () => assert.equal(lib.abs(0), 0));');
    expect((await sample().prove({ ...goodFix, "test/abs.test.js": passing })).verdict).toBe(
      "not-reproduced",
    );
  });

  test("a change that does nothing is not-fixed", async () => {
    const proof = await sample().prove({ ...newTest, "lib.js": library.unchanged });
    expect([proof.verdict, names(proof.stillFailing)]).toEqual(["not-fixed", ["test/abs.test.js > negates"]]);
  });

  test("a fix that breaks a test in another file is breaks-others", async () => {
    const proof = await sample().prove({ ...newTest, "lib.js": library.careless });
    expect([proof.verdict, names(proof.broken)]).toEqual([
      "breaks-others",
      ["test/double.test.js > doubles"],
    ]);
  });

  test("a fix alone, a deleted test and a moved test are all no-tests, with nothing run", async () => {
    const { prove } = sample();
    const deleted = { "lib.js": library.fixed, "test/double.test.js": null };
    for (const change of [
      { "lib.js": library.fixed },
      deleted,
      { ...deleted, "test/b.test.js": nodeTests(doubles) },
    ]) {
      expect(await prove(change)).toMatchObject({ verdict: "no-tests", runs: [] });
    }
  });

  test("a change to source in a folder named spec is no-tests", async () => {
    const { prove } = sample({
      "lib.js": 'module.exports = require("./src/spec/abs");',
      "src/spec/abs.js": library.buggy,
    });
    expect((await prove({ "src/spec/abs.js": library.fixed })).verdict).toBe("no-tests");
  });

  test("a test that differs from run to run is flaky", async () => {
    const unsteady = nodeTests(keeps, "test(crypto.randomUUID(), () => assert.equal(lib.abs(-1), 1));");
    expect((await sample().prove({ ...goodFix, "test/abs.test.js": unsteady })).verdict).toBe("flaky");
  });

  test.for(["install", "build", "services"])(
    "a failed %s is environment-failed, with its log",
    async (stage) => {
      const proof = await sample().prove(goodFix, { project: { [stage]: "echo out of luck; exit 1" } });
      expect(proof).toMatchObject({ verdict: "environment-failed", reason: expect.stringContaining(stage) });
      expect(proof.logTail).toContain("out of luck");
    },
  );
});

describe("hard cases", () => {
  test("an old failure counts against nobody", async () => {
    const old = { "test/old.test.js": nodeTests('test("old", () => assert.fail());') };
    expect((await sample(old).prove(goodFix)).verdict).toBe("proven");
  });

  test.for([
    ["a syntax error", 'test("negates", () => {', "fail to load"],
    ["a misspelt variable", 'test("negates", () => assert.equal(libb.abs(-1), 1));', "mistake in the tests"],
    ["a skip", negates.replace("test(", "test.skip("), "skipped"],
  ])("%s in the new test is no reproduction", async ([, line = "", reason = ""]) => {
    const proof = await sample().prove({ "test/new.test.js": nodeTests(line) });
    expect(proof).toMatchObject({ verdict: "inconclusive", reason: expect.stringContaining(reason) });
  });

  test.for([
    ["module", 'assert.ok(require("../half.js"))', { "half.js": "module.exports = 1;" }],
    [
      "function",
      "assert.equal(lib.half(2), 1)",
      { "lib.js": `${library.buggy}exports.half = (n) => n / 2;` },
    ],
    ["constant", "assert.ok(lib.half)", { "lib.js": `${library.buggy}exports.half = 0.5;` }],
  ] as const)("a test that only lacks the %s that the fix adds is inconclusive", async ([, check, fix]) => {
    const proof = await sample().prove({
      ...fix,
      "test/half.test.js": nodeTests(`test("halves", () => ${check});`),
    });
    expect(proof).toMatchObject({
      verdict: "inconclusive",
      reason: expect.stringContaining("a module or an export"),
    });
  });

  test("an exit is charged to the test that was open", async () => {
    const exits = library.buggy.replace("=> n;", "=> (n < 0 ? process.exit(0) : n);");
    const proof = await sample({ "lib.js": exits }).prove(goodFix);
    expect([proof.verdict, names(proof.failedBefore)]).toEqual(["proven", ["test/abs.test.js > negates"]]);
  });

  test("a failure that leaves a server open is no hang", async () => {
    const serves = `test("serves", () => {
      const server = require("net").createServer().listen(0, "127.0.0.1");
      assert.strictEqual(lib.abs(-1), 1);
      server.close();
    });`;
    const proof = await sample().prove({ "test/server.test.js": nodeTests(serves) });
    expect([proof.verdict, names(proof.failedBefore)]).toEqual([
      "reproduced",
      ["test/server.test.js > serves"],
    ]);
  });

  test("two time-outs at the base and a quick pass at the head are a proof", async () => {
    const loops = library.buggy.replace("=> n;", "=> { while (n < 0); return n; };");
    const proof = await sample({ "lib.js": loops }).prove(goodFix, { timeoutMs: 6000 });
    expect([proof.verdict, names(proof.failedBefore)]).toEqual([
      "proven",
      ["test/abs.test.js > (time limit)"],
    ]);
  });

  test("fixing one of two new tests is inconclusive, and names both sets", async () => {
    const two = nodeTests(keeps, negates, 'test("parses", () => assert.strictEqual(lib.abs("1"), 1));');
    const proof = await sample().prove({ ...goodFix, "test/abs.test.js": two });
    expect(proof.verdict).toBe("inconclusive");
    expect(names(proof.failedBefore)).toHaveLength(2);
    expect(names(proof.stillFailing)).toEqual(["test/abs.test.js > parses"]);
  });

  test("tests of one name are told apart by their enclosing test and their order", async () => {
    const twice = nodeTests(
      keeps,
      `describe("abs", () => { ${keeps} ${negates.replace("negates", "keeps")} });`,
    );
    const proof = await sample().prove({ "test/abs.test.js": twice });
    expect(names(proof.failedBefore)).toEqual(["test/abs.test.js > abs > keeps (2)"]);
  });

  test("a rename and a changed expectation are listed in a proof", async () => {
    const wrong = 'test("negates", () => assert.equal(lib.abs(-1), -1));';
    const proof = await sample({ "test/abs.test.js": nodeTests(keeps, wrong) }).prove({
      ...goodFix,
      "test/double.test.js": nodeTests(doubles.replace("doubles", "multiplies")),
    });
    expect(proof).toMatchObject({
      verdict: "proven",
      notes: [
        "Changed expectation: test/abs.test.js > negates",
        "Removed or renamed: test/double.test.js > doubles",
      ],
    });
  });
});

describe("traps in real suites", () => {
  test("a test that fails only in another time zone needs that setting, which the proof records", async () => {
    const zoned = {
      "test/abs.test.js": nodeTests(
        keeps,
        'test("offset", () => assert.ok(lib.abs(new Date().getTimezoneOffset()) >= 0));',
      ),
    };
    expect((await sample().prove(zoned)).verdict).toBe("not-reproduced");

    const proof = await sample().prove(zoned, { project: { env: { TZ: "Asia/Tokyo" } } });
    expect(proof).toMatchObject({
      verdict: "reproduced",
      repeat: "TZ=Asia/Tokyo node --test test/abs.test.js",
    });
  });

  test("tests that import built files get a build of each tree, and without one there is no reproduction", async () => {
    const scripts = { build: "cp src/lib.js lib.js", test: "node --test" };
    const { prove } = sample({
      "package.json": manifest("", { scripts }),
      ".gitignore": "/lib.js",
      "src/lib.js": library.buggy,
    });
    expect((await prove({ ...newTest, "src/lib.js": library.fixed })).verdict).toBe("proven");
    expect((await prove(newTest, { project: { build: "true" } })).verdict).toBe("environment-failed");
  });

  test("a resolver that prefers stale built files under CI still sees the source", async () => {
    const resolver = 'module.exports = require(process.env.CI ? "./dist.js" : "./src.js");';
    const { prove } = sample({ "lib.js": resolver, "dist.js": library.buggy, "src.js": library.buggy });
    expect((await prove({ ...newTest, "src.js": library.fixed })).verdict).toBe("proven");
  });

  test("a changed fixture is run by the file that reads it", async () => {
    const table =
      'for (const n of require("./fixtures/numbers.json")) test("abs " + n, () => assert.ok(lib.abs(n) > 0));';
    const { prove } = sample({ "test/table.test.js": nodeTests(table), "test/fixtures/numbers.json": "[1]" });
    const proof = await prove({ "lib.js": library.fixed, "test/fixtures/numbers.json": "[1, -2]" });
    expect([proof.verdict, names(proof.failedBefore)]).toEqual(["proven", ["test/table.test.js > abs -2"]]);
  });

  test("a test script that also lints, checks coverage and audits gives up its runner", async () => {
    const scripts = { pretest: "eslint .", test: "npm run unit && npm audit", unit: "c8 --100 node --test" };
    expect((await sample({ "package.json": manifest("", { scripts }) }).prove(goodFix)).verdict).toBe(
      "proven",
    );
  });
});
