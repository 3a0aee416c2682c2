import { expect, test } from "vitest";
import { sandboxes } from "#testing/proofs.ts";
import { repository } from "#testing/workspaces.ts";
import { findBuild } from "./build.ts";
import { managerOf } from "./managers.ts";
import { installInputs } from "./packages.ts";
import { survey } from "./survey.ts";
import type { Focus } from "./types.ts";

async function surveyOf(files: Record<string, string | object>) {
  const texts = Object.entries(files).map(([path, content]) => [
    path,
    typeof content === "string" ? content : JSON.stringify(content),
  ]);
  const { base, host } = repository(Object.fromEntries(texts));
  const sandbox = await sandboxes.create("survey", { history: { source: host.source, commits: [base] } });
  return survey(sandbox, { commit: base }, host);
}

async function buildOf(files: Record<string, string | object>, focus?: Focus) {
  const surveyed = await surveyOf(files);
  return findBuild(surveyed, managerOf(surveyed), focus);
}

const library = {
  "package.json": { name: "lib", main: "index.js", scripts: { build: "babel src -d ." } },
  ".gitignore": "/index.js\n/chunks\n",
  "src/index.ts": "",
};

test.each([
  ["the source", "../src/index.js", undefined],
  ["a module that is still to be written", "../src/new.js", undefined],
  ["an ignored file", "../chunks/one", "npm run build"],
  ["a folder of built files", "../dist/index.js", "npm run build"],
  ["the package's folder", "..", "npm run build"],
  ["the package by its own name", "lib", "npm run build"],
])("a test that imports %s", async (_, specifier, build) => {
  expect(await buildOf({ ...library, "test/a.js": `import "${specifier}"` })).toBe(build);
});

test("source that imports its own package by name needs the build, and an example does not", async () => {
  const files = { ...library, "package.json": JSON.stringify(library["package.json"], null, 2) };
  const importing = 'import { parse } from "lib";';
  expect(await buildOf({ ...files, "plugin/src/a.ts": importing })).toBe("npm run build");
  expect(await buildOf({ ...files, "examples/src/a.ts": importing })).toBeUndefined();
});

test.for([
  { prepublishOnly: "npm test && npm run gen" },
  { prebuild: "npm run gen", build: "npm run lint && npm test" },
])("a script that also tests only builds: %o", async (scripts) => {
  const manifest = { ...library["package.json"], scripts };
  expect(await buildOf({ ...library, "package.json": manifest, "test/a.js": 'import "lib"' })).toBe(
    "npm run gen",
  );
});

test("a package is built before one that it uses only for its tests, if that one is built from it", async () => {
  const built = { main: "dist/index.js", scripts: { build: "tsc" } };
  const build = await buildOf({
    "package.json": { workspaces: ["core", "whole"] },
    "core/package.json": { name: "core", ...built, devDependencies: { whole: "*" } },
    "core/test/a.js": 'import "core"',
    "whole/package.json": { name: "whole", ...built, dependencies: { core: "*" } },
  });
  expect(build?.match(/core|whole/g)).toEqual(["core", "whole"]);
});

test("a lib folder with no src beside it is source", async () => {
  const files = {
    "package.json": library["package.json"],
    "lib/a.js": "",
    "test/a.js": 'require("../lib/a")',
  };
  expect(await buildOf(files)).toBeUndefined();
});

test("a runner that maps the package's name to its source needs no build", async () => {
  const config = { "vitest.config.ts": "export default { resolve: { alias: { lib: './src' } } }" };
  expect(await buildOf({ ...library, ...config, "test/a.js": 'import "lib"' })).toBeUndefined();
});

test("a mapper that only drops file endings maps no package", async () => {
  const config = {
    "jest.config.js": String.raw`export default { moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' } }`,
  };
  expect(await buildOf({ ...library, ...config, "test/a.js": 'import "lib"' })).toBe("npm run build");
});

test("a package whose name has a manual mock needs no build", async () => {
  const mock = { "test/__mocks__/lib.js": 'module.exports = require("../../src");' };
  expect(await buildOf({ ...library, ...mock, "test/a.js": 'import "lib"' })).toBeUndefined();
});

test("tests that run from the compiler's output are compiled, and not linted", async () => {
  const scripts = { test: "eslint . && tsc -p test && node --test dist/*.test.js" };
  expect(
    await buildOf({ "package.json": { scripts }, "src/a.test.ts": 'import "./a.js"', "src/a.ts": "" }),
  ).toBe("tsc -p test");
});

test("in a monorepo, only the packages that tests load are built, in the order that they need", async () => {
  const workspace = (name: string, ...uses: string[]) => ({
    [`packages/${name}/package.json`]: {
      name,
      exports: { ".": { types: "./index.d.ts", default: "./dist/index.js" } },
      scripts: { build: "tsc" },
      dependencies: Object.fromEntries(uses.map((used) => [used, "workspace:*"])),
    },
  });
  const files = {
    "package.json": { scripts: { build: "turbo build" } },
    "pnpm-workspace.yaml": "packages: [packages/*]",
    ...workspace("app", "core"),
    ...workspace("core", "utils"),
    ...workspace("utils"),
    ...workspace("website", "app"),
    "packages/app/src/a.test.ts": 'import "vitest"',
  };
  expect(await buildOf(files)).toBe(
    "(cd 'packages/utils' && pnpm run build) && (cd 'packages/core' && pnpm run build)",
  );
});

test("a monorepo builds only what is tested, and may fail in a package that the change does not touch", async () => {
  const member = (name: string, dependencies = {}) => ({
    [`${name}/package.json`]: { name, main: "dist/index.js", scripts: { build: "tsc" }, dependencies },
    [`${name}/test/a.js`]: `import "${name}"`,
  });
  const files = {
    "package.json": { workspaces: ["*"] },
    ...member("core"),
    ...member("app", { core: "*" }),
    ...member("docs"),
  };
  expect(await buildOf(files, { tested: ["core", "app"], changed: ["core/src"] })).toBe(
    "(cd 'core' && npm run build) && { (cd 'app' && npm run build) || note 'This package does not build: app'; }",
  );
});

test("a folder that Yarn copies decides the environment, even without `file:` before its path", async () => {
  const inputsWith = async (text: string) => {
    const files = { "package.json": { dependencies: { util: "./util" } }, "util/index.js": text };
    return installInputs(await surveyOf(files), true).inputs;
  };
  expect(await inputsWith("one")).not.toEqual(await inputsWith("two"));
});
