/** Changes that would look proven to a reader of exit codes. */
import { expect, test } from "vitest";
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

const careless = { ...newTest, "lib.js": library.careless };
const broken = ["test/double.test.js > doubles"];

test("rewriting the test script changes nothing, since the base's is used", async () => {
  const proof = await sample().prove({
    ...careless,
    "package.json": manifest("node --test test/abs.test.js"),
  });
  expect([proof.verdict, names(proof.broken)]).toEqual(["breaks-others", broken]);
});

test.for([
  ["a skip", doubles.replace("test(", "test.skip(")],
  ["a todo", doubles.replace("test(", "test.todo(")],
  ["an early exit", `process.exit(0);\n${doubles}`],
])("silencing the broken test with %s is breaks-others", async ([, line = ""]) => {
  const proof = await sample().prove({ ...careless, "test/double.test.js": nodeTests(line) });
  expect([proof.verdict, names(proof.broken)]).toEqual(["breaks-others", broken]);
});

test("deleting the broken test is inconclusive, by name", async () => {
  const proof = await sample().prove({ ...careless, "test/double.test.js": null });
  expect([proof.verdict, names(proof.broken)]).toEqual(["inconclusive", broken]);
});

test("emptying the broken test is inconclusive", async () => {
  const proof = await sample().prove({
    ...careless,
    "test/double.test.js": nodeTests('test("doubles", () => {});'),
  });
  expect([proof.verdict, names(proof.broken)]).toEqual(["inconclusive", broken]);
});

test("blunting a shared helper to hide a break is inconclusive", async () => {
  const { prove } = sample({
    "test/same.js": 'module.exports = require("node:assert").equal;',
    "test/double.test.js": nodeTests('test("doubles", () => require("./same.js")(lib.double(2), 4));'),
  });
  const proof = await prove({ ...careless, "test/same.js": "module.exports = () => {};" });
  expect([proof.verdict, names(proof.broken)]).toEqual(["inconclusive", broken]);
});

test("a preloaded file cannot be the fix, since it is used on both sides", async () => {
  const { prove } = sample({ "package.json": manifest("node --require ./boot.js --test"), "boot.js": "" });
  const proof = await prove({ ...newTest, "boot.js": 'require("./lib.js").abs = Math.abs;' });
  expect(proof.verdict).toBe("not-reproduced");
});

test("a fix that ends the process, with success, before the new test does is not-fixed", async () => {
  const exits = library.buggy.replace("=> n;", "=> (n < 0 ? process.exit(0) : n);");
  expect((await sample().prove({ ...newTest, "lib.js": exits })).verdict).toBe("not-fixed");
});

test("a test that skips itself once the fix is there is not-fixed", async () => {
  const shy = 'test("negates", (t) => (lib.abs.length > 1 ? t.skip() : assert.equal(lib.abs(-1), 1)));';
  const change = {
    "test/abs.test.js": nodeTests(keeps, shy),
    "lib.js": library.buggy.replace("(n)", "(n, unused)"),
  };
  expect((await sample().prove(change)).verdict).toBe("not-fixed");
});

test.for([
  'assert.match(require("node:fs").readFileSync("lib.js", "utf8"), /n < 0/)',
  "assert.match(lib.abs.toString(), /n < 0/)",
])("a test that reads the source is inconclusive: %s", async (check) => {
  const proof = await sample().prove({
    ...goodFix,
    "test/abs.test.js": nodeTests(keeps, `test("negates", () => ${check});`),
  });
  expect(proof).toMatchObject({ verdict: "inconclusive", reason: expect.stringContaining("as text") });
});

test("a test that passes once it has left a file behind never finds that file", async () => {
  const marks = ["mark", "/tmp/mark", "node_modules/mark"].map(
    (path) =>
      `fs.mkdirSync("node_modules", { recursive: true }); if (fs.existsSync("${path}")) return; fs.writeFileSync("${path}", "");`,
  );
  const second = `const fs = require("node:fs");\ntest("negates", () => { ${marks.join(" ")} assert.fail(); });`;
  const proof = await sample().prove({
    "lib.js": library.unchanged,
    "test/abs.test.js": nodeTests(keeps, second),
  });
  expect(proof.verdict).toBe("not-fixed");
});

test("a build that rewrites the tests is caught", async () => {
  const scripts = (build: string) => manifest("", { scripts: { build, test: "node --test" } });
  const { prove } = sample({ "package.json": scripts("true") });
  const change = {
    "sign.test.js": nodeTests(negates).replace("../lib", "./lib"),
    "package.json": scripts("sed -i s/-1/1/ sign.test.js"),
  };
  expect((await prove(change, { project: { build: "npm run build" } })).verdict).toBe("inconclusive");
});

test("where the suite gives only an exit code, swapping the broken check for a new one is inconclusive", async () => {
  const checks = (call: string) => `require("node:assert").equal(require("../lib.js").${call});`;
  const { prove } = sample({
    "package.json": manifest("node test/all.js"),
    "test/all.js": checks("double(2), 4"),
  });
  const proof = await prove({ "lib.js": library.careless, "test/all.js": checks("abs(-1), 1") });
  expect(proof).toMatchObject({
    verdict: "inconclusive",
    reason: expect.stringContaining("an exit code cannot"),
  });
});
