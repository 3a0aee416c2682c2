import { expect, test } from "vitest";
import { judged, plan } from "#testing/plans.ts";

const file = (body, top = "") => `${top}\ntest("is small", () => {\n${body}\n});\n`;
const original = 'const size = measure("lib");\nassert.equal(size, 4);\nexpect(size).toBeLessThan(100);';

/** The old test fails with the fix, and its edited version passes on both sides. */
function reasonFor(edited) {
  const base = { "package.json": { scripts: { test: "node --test" } }, "test/old.js": file(original) };
  const result = (file, name, passes) => ({ file, name: [name], status: passes ? "passed" : "failed" });
  return judged(plan(base, { "lib.js": "fixed", "test/new.js": "new", "test/old.js": edited }), (row) => [
    result("test/old.js", "is small", row !== "old-tests"),
    ...(row === "control" || row === "old-tests" ? [] : [result("test/new.js", "new", row !== "before")]),
  ]);
}

test.for([
  ["100);", "110); // Was 100."],
  ['"lib"', 'Buffer.from("lib"), { deep: true }'],
  ["const size", "warmUp();\nconst size"],
])("a test that is adjusted from %s to %s is listed", ([from, to]) => {
  expect(reasonFor(file(original.replace(from, to)))).toMatchObject({
    reason: "proven",
    notes: ["Broken by the fix, and adjusted to pass with or without it: test/old.js > is small"],
  });
});

test.for([
  ["assert.equal(size, 4);", ""],
  ["assert.equal", "// assert.equal"],
  ["assert.equal(size, 4);", "/*\nassert.equal(size, 4);\n*/"],
  ["assert.equal(size, 4)", "assert.ok(size)"],
  ["size, 4", "size, size + 0"],
  ["size, 4", "size && 4, 4"],
  ["assert.equal", "return;\nassert.equal"],
  ["const size", "lib.measure = older;\nconst size"],
  ['measure("lib")', "4"],
  ['"lib"', '"other"'],
  ["size, 4", "size, 5"],
  ["100", "111"],
  ["expect(size)", "expect(Math.sign(size))"],
  ['measure("lib")', 'measure("lib".slice(1))'],
  ["assert.equal", "#assert.equal"],
  ["assert.equal(size, 4);", '"""\nassert.equal(size, 4);\n"""'],
])("a test that is gutted from %s to %s leaves the proof open", ([from, to]) => {
  expect(reasonFor(file(original.replace(from, to))).reason).toBe("weakened");
});

test("so does one that is gutted from outside", () => {
  expect(reasonFor(file(original, "assert.equal = () => {};")).reason).toBe("weakened");
});
