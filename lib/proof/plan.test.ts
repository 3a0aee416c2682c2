import { describe, expect, test } from "vitest";
import { plan } from "#testing/plans.ts";
import { commandOf } from "./jobs.ts";
import { matchingFiles } from "./runners/discover.ts";

const fix = { "src/a.js": "fixed", "test/a.test.js": "new" };
const commands = ({ suites }: ReturnType<typeof plan>) => suites.map((suite) => commandOf(suite, undefined));

test.for([
  [
    { test: "npm run lint && nyc --check-coverage tape 'test/**/*.js' | tap-spec", lint: "eslint ." },
    "npx tape 'test/**/*.js'",
  ],
  [{ test: "nyc --require esm mocha" }, "NODE_OPTIONS='--require esm' npx mocha"],
  [{ test: "doppler run -- mocha test/a.js" }, "npx mocha test/a.js"],
  [{ test: "env-cmd -e test -- mocha" }, "npx env-cmd -e test -- mocha"],
  [{ test: "c8 borp -C --reporter ./dots.js" }, "node --test '**/*.test.?(c|m)[jt]s'"],
  [{ test: "nyc --all yarn _test", _test: "mocha -r ./a.js test" }, "npx mocha -r ./a.js test"],
  [{ test: "cross-env TZ=UTC yarn unit --coverage", unit: "jest -w 2" }, "TZ=UTC npx jest -w 2"],
  [
    { test: "run-s test:*", "test:types": "tsc", "test:unit": "vitest run -u --reporter dot" },
    "npx vitest run",
  ],
  [
    { test: "c8 -r html mocha -R spec -r ./a.js test/setup.js test" },
    "npx mocha -r ./a.js test/setup.js test",
  ],
  [
    { test: "node --experimental-vm-modules node_modules/jest/bin/jest.js" },
    "node --experimental-vm-modules node_modules/jest/bin/jest.js",
  ],
  [
    { test: "c8 node --import tsx --test --test-reporter spec test/*.ts" },
    "node --import tsx --test test/*.ts",
  ],
  [{ test: "echo none && exit 1", "test:watch": "jest --watch", "test:node": "ava" }, "npx ava"],
  [{ test: 'npm run unit "lib/*.js" --loglevel silent -- -t 9', unit: "mocha" }, 'npx mocha -t 9 "lib/*.js"'],
  [{ test: "TZ=UTC bash -c 'source flags.sh && ava'" }, "source flags.sh && TZ=UTC npx ava"],
  [
    { test: ". a.sh && source b.sh && cd test && mocha" },
    "(cd test && source ../a.sh && source ../b.sh && npx mocha)",
  ],
  [{ test: "sh -c 'node test/run.js | grep -q PASS'" }, "sh -c 'node test/run.js | grep -q PASS'"],
  [{ test: "nyc -e .ts npm run unit", unit: "mocha lib" }, "npx mocha lib"],
  [{ test: "kcd-scripts test --coverage" }, "CI=true npx kcd-scripts test"],
  [{ test: "node ./node_modules/vitest/dist/cli.js" }, "node ./node_modules/vitest/dist/cli.js run"],
  [{ test: "standard && node test/all.js" }, "node test/all.js"],
] as const)("the runner of %j", ([scripts, command]) => {
  expect(commands(plan({ "package.json": { scripts } }, fix))).toEqual([command]);
});

test("a script gets the values that npm would give it", () => {
  const manifest = { config: { size: 256 }, scripts: { test: "mocha --slow=$npm_package_config_size" } };
  expect(commands(plan({ "package.json": manifest }, fix))).toEqual(["npx mocha --slow=256"]);
});

describe("a script of several steps", () => {
  const planOf = (test: string, change: Record<string, string> = fix) =>
    plan({ "package.json": { scripts: { test } } }, change);

  test.for([
    ["node --test && node checks/legacy.js", "node checks/legacy.js"],
    ["node --test && node --test integration/api.js", "node --test integration/api.js"],
    ["TZ=Asia/Tokyo jest test/zones && jest", "TZ=Asia/Tokyo npx jest test/zones"],
    ["jest && npx eslint . && npx zora checks && npm audit && c8 report", "zora checks"],
  ])("keeps the other step of %s, to guard against breaks", ([script = "", step]) => {
    const planned = planOf(script);
    expect(planned.suites.map(({ role }) => role)).toEqual(["tests", "guard"]);
    expect(commands(planned)[1]).toBe(step);
  });

  test("says that it left out a second start on the same paths", () => {
    expect(planOf("jest && jest -c built.js").leftOut).toEqual([expect.stringContaining("jest -c built.js")]);
  });

  test("runs the base's version of a step that the change edits", () => {
    const { oldTests, editsGuards } = planOf("jest && node checks/legacy.js", {
      ...fix,
      "checks/legacy.js": "",
    });
    expect([oldTests.paths, editsGuards]).toEqual([["src/a.js"], true]);
  });
});

test("a script that calls itself ends", () => {
  expect(commands(plan({ "package.json": { scripts: { test: "npm test" } } }, fix))).toEqual(["node --test"]);
});

test("a test command that names only new files is no suite, so the project's own is used too", () => {
  const { suites } = plan({ "package.json": { scripts: { test: "jest" } } }, fix, {
    test: "npx jest test/a.test.js",
  });
  expect(suites.map(({ role, paths }) => [role, paths])).toEqual([
    ["tests", []],
    ["script", ["test/a.test.js"]],
  ]);
});

describe("a monorepo", () => {
  const member = (name: string, dependencies = {}) => ({ name, dependencies, scripts: { test: "jest" } });
  const base = {
    "package.json": { scripts: { test: "turbo run test" } },
    "a/package.json": member("a"),
    "b/package.json": member("b", { a: "*" }),
    "c/package.json": member("c", { b: "*" }),
    "d/package.json": member("d"),
  };

  test.for([
    [undefined, ["a", "b", "c"]],
    ["packages", ["a"]],
    ["all", ["a", "b", "c", "d"]],
  ] as const)("with the suite set to %s runs %j", ([suite, dirs]) => {
    const { suites } = plan(base, { "a/a.js": "", "a/a.test.js": "new", ".changeset/a.md": "" }, { suite });
    expect(suites.map(({ dir }) => dir)).toEqual(dirs);
  });

  const inA = { "a/a.js": "", "a/a.test.js": "new" };

  test("runs the root's own runner too, and names the packages that it leaves out", () => {
    const { suites, leftOut } = plan({ ...base, "package.json": member("root") }, inA);
    expect(suites.map(({ dir }) => dir)).toEqual(["a", "b", "c", "."]);
    expect(leftOut).toEqual(["This package's own test script was not run: d"]);
  });

  test("runs the packages that depend on the root", () => {
    const rooted = { ...base, "package.json": member("root"), "d/package.json": member("d", { root: "*" }) };
    expect(plan(rooted, fix).suites.map(({ dir }) => dir)).toEqual([".", "d"]);
  });
});

describe("the tests' half of a change", () => {
  const base = { "package.json": { dependencies: { a: "1" } }, "yarn.lock": "old" };

  test("leaves out what the source imports from a folder that sounds like tests", () => {
    const source = {
      "lib.js": 'require("./src/spec")',
      "src/spec/index.js": 'require("./parse.js")',
      "src/spec/parse.js": "old",
    };
    expect(plan(source, { "src/spec/parse.js": "new" })).toMatchObject({
      addsTests: false,
      changesSource: true,
    });
  });

  test("keeps a fixture that a benchmark imports, and a helper that only the head's source does", () => {
    const tests = {
      "test/cases.json": "old",
      "test/same.js": "old",
      "bench/run.js": 'require("../test/cases.json")',
    };
    const change = { "test/cases.json": "new", "test/same.js": "new", "lib.js": 'require("./test/same.js")' };
    expect(plan(tests, change).before.paths).toEqual(["test/cases.json", "test/same.js"]);
  });

  test("takes a dev dependency and its lockfile", () => {
    const manifest = { dependencies: { a: "1" }, devDependencies: { b: "1" } };
    const { before, changesSource } = plan(base, {
      "a.test.js": "new",
      "package.json": manifest,
      "yarn.lock": "new",
    });
    expect([before.paths, changesSource]).toEqual([["a.test.js", "package.json", "yarn.lock"], false]);
  });

  test("leaves out a dependency's upgrade, which may be the fix", () => {
    const manifest = { dependencies: { a: "2" }, devDependencies: { b: "1" } };
    const { before } = plan(base, { "a.test.js": "new", "package.json": manifest, "yarn.lock": "new" });
    expect(before.paths).toEqual(["a.test.js"]);
    expect(JSON.parse(atob(before.files[0]?.base64 ?? ""))).toMatchObject({
      dependencies: { a: "1" },
      devDependencies: { b: "1" },
    });
  });

  test("takes the runner's settings and the files that they load, which are no tests", () => {
    const settings = {
      "jest.config.js": 'module.exports = { setupFiles: ["<rootDir>/tools/boot"] };',
      "tools/boot.js": "",
    };
    const { before, addsTests } = plan(settings, {
      "jest.config.js": "",
      "tools/boot.js": "patched",
      "src/a.js": "",
    });
    expect([before.paths, addsTests]).toEqual([["jest.config.js", "tools/boot.js"], false]);
  });
});

test.for([
  ['const text = fs.readFileSync(path.join(__dirname, "..", "src", "a.js"));', true],
  ['const file = require.resolve("../src/a");\nexpect(readFileSync(file)).toContain("x");', true],
  ['import text from "../src/a.js?raw";', true],
  ['const input = readFileSync("fixtures/a.js");\nrequire("../src/a.js")(input);', false],
  ['spawnSync("node", ["src/a.js"]);\nreadFileSync(output);', false],
] as const)("whether %j reads the source", ([text, readsSource]) => {
  expect(plan({}, { ...fix, "test/a.test.js": text }).clues.readsSource).toBe(readsSource);
});

test("a minified file of two megabytes does not hold a plan up", () => {
  const word = "a".repeat(2_000_000);
  expect(plan({}, { "src/a.js": word, "test/a.test.js": `x.toString();${word}` }).addsTests).toBe(true);
});

test("a file that nyc preloads cannot be the fix", () => {
  const base = {
    "package.json": { scripts: { test: "nyc --require ./register.js mocha" } },
    "register.js": "",
  };
  expect(plan(base, { "register.js": "patches", "test/a.test.js": "new" }).changesSource).toBe(false);
});

test("a `!` pattern takes files out, and brings none in", () => {
  expect(matchingFiles(["test/**", "!test/e2e/**"], ["lib.js", "test/a.js", "test/e2e/b.js"])).toEqual([
    "test/a.js",
  ]);
});

test("borp's settings name the files where its command does not", () => {
  const base = {
    "package.json": { scripts: { test: "borp -C" } },
    ".borp.yaml": "files:\n  - test/*/a.js\n",
  };
  expect(plan(base, { "test/new/a.js": "new" }).suites).toMatchObject([{ paths: ["'test/*/a.js'"] }]);
});

test.for([
  ["a.test.js", ["node --test *.test.js"]],
  ["a.fuzz.js", ["node --test *.test.js", "node --test test/*.fuzz.js"]],
] as const)("a fuzzer is left out unless the change's test, %s, is its own", ([name, expected]) => {
  const scripts = { test: "node --test *.test.js && node --test test/*.fuzz.js" };
  expect(commands(plan({ "package.json": { scripts } }, { [`test/${name}`]: "new" }))).toEqual(expected);
});
