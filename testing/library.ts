/** A tiny real project with a bug, and the scripted author's moves on it. */
import { call } from "#demo/playbook.ts";

const testFile = (name, assertion) => `const { test } = require("node:test");
const assert = require("node:assert");
const { abs } = require("../lib/abs.js");
test("${name}", () => assert.strictEqual(${assertion}));
`;

export const files = {
  "package.json": JSON.stringify({
    name: "library",
    version: "1.0.0",
    scripts: { test: "node --test test/*.test.js" },
  }),
  "lib/abs.js": "exports.abs = (n) => n;\n",
  "test/positive.test.js": testFile("keeps a positive number", "abs(1), 1"),
  "README.md": "# library\n",
};

export const report = { by: "reporter", title: "abs(-1) is -1", body: "I expect `abs(-1)` to be 1." };

export const failingTest = {
  path: "test/negative.test.js",
  content: testFile("negates a negative number", "abs(-1), 1"),
};
export const writeFailingTest = call("write", failingTest);
export const writePassingTest = call("write", {
  path: "test/zero.test.js",
  content: testFile("keeps zero", "abs(0), 0"),
});
export const editFix = call("edit", { path: "lib/abs.js", old: "=> n", new: "=> Math.abs(n)" });

export const summary = "abs returns its argument unchanged.";
export const fixText = { summary, title: "Negate negative numbers", fix: "abs now uses Math.abs." };
export const submitTest = call("submit", { summary });
export const submitFix = call("submit", fixText);

export const reproduces = [writeFailingTest, submitTest];
export const fixes = [writeFailingTest, editFix, submitFix];
