import { expect, test } from "vitest";
import { plan } from "#testing/plans.ts";

const manifest = (more = {}, script = "jest") => ({ "package.json": { scripts: { test: script }, ...more } });
const base = {
  ...manifest(),
  ".babelrc": { presets: [["@babel/preset-env", { targets: { node: "current" } }]] },
};
const fix = { "lib.js": "fixed", "a.test.js": "new" };

test("compiled files are shared only between trees with the same settings", () => {
  const { compiler } = plan(base, fix);
  expect(compiler).toEqual(expect.any(String));
  expect(plan({ ...base, "lib.js": "older" }, fix).compiler).toBe(compiler);
  expect(plan({ ...base, ".browserslistrc": "ie 11" }, fix).compiler).not.toBe(compiler);
  expect(plan(base, { ...fix, ".browserslistrc": "ie 11" }).compiler).toBeUndefined();
});

test.for([
  ["a plugin of its own", { "src/.babelrc": { plugins: ["../plugin.js"] } }],
  ["a plugin that may read files", manifest({ babel: { plugins: ["macros"] } })],
  ["settings that load code", { "babel.config.js": "module.exports = require(settings);" }],
  ["another transformer", manifest({ jest: { transform: { js: "./own.js" } } })],
  ["a preset", { "jest.config.js": "module.exports = { preset: 'ts-jest' };" }],
  ["settings elsewhere", manifest({}, "jest --config=own.js")],
  ["workspaces", { "packages/plugin/package.json": {} }],
])("a project with %s compiles afresh in every run", ([, files]) => {
  expect(plan({ ...base, ...files }, fix).compiler).toBeUndefined();
});
