import { expect, test } from "vitest";
import { judged, plan } from "#testing/plans.ts";
import type { Trial } from "./judging.ts";
import { crash, hang, type Reported } from "./results.ts";
import { exitCodeTest } from "./runners/command.ts";

const result = (file: string, name: string, passes: boolean): Reported => {
  return { file, name: [name], status: passes ? "passed" : "failed" };
};

const project = (test: string) => ({ "package.json": { scripts: { test } }, "test/old.js": "old" });
const fix = { "lib.js": "fixed", "test/new.js": "new" };

function goodFix(row: Trial["row"]): Reported[] {
  const hasNewTest = row !== "control" && row !== "old-tests";
  return [
    result("test/old.js", "old", true),
    ...(hasNewTest ? [result("test/new.js", "new", row !== "before")] : []),
  ];
}

test("a fix that only adds a test file has no old tests to run", () => {
  const { reason, trials } = judged(plan(project("node --test"), fix), goodFix);
  expect(reason).toBe("proven");
  expect(trials.map(({ row }) => row)).not.toContain("old-tests");
});

test("an edited test whose old version crashes with the fix leaves the proof open", () => {
  const planned = plan(project("node --test"), { ...fix, "test/old.js": "loosened" });
  const stopped = [crash("test/old.js", "Cannot find module")];
  expect(judged(planned, (row) => (row === "old-tests" ? stopped : goodFix(row)))).toMatchObject({
    reason: "unchecked",
    broken: stopped,
  });
});

test.for([
  ["that the fix breaks counts against it", true, "breaks"],
  ["that already fails counts against nobody", false, "proven"],
] as const)("a later step of the test script %s", ([, passesAtBase, reason]) => {
  const planned = plan(project("node --test && node checks/legacy.js"), fix);
  const step = (row: Trial["row"]) => [result("", exitCodeTest, row === "control" && passesAtBase)];
  expect(judged(planned, (row, suite) => (suite === 0 ? goodFix(row) : step(row))).reason).toBe(reason);
});

test.for(["before", "after"])("a dependency that is left out only %s the fix is not the fix", (side) => {
  const lacksIn = (row: Trial["row"]) => (row === side ? ["ms"] : []);
  expect(judged(plan(project("node --test"), fix), goodFix, lacksIn).reason).toBe("notInstalled");
});

test.for([
  [false, "proven"],
  [true, "neverRan"],
] as const)(
  "a plain step that always fails is left out, and may hold the new tests (%s)",
  ([holdsThem, reason]) => {
    const planned = plan(project("node build.js && node test/online.js && c8 --100 -r lcov zora test"), fix);
    expect(planned.suites.map(({ prepare, words }) => `${prepare}; ${words}`)).toEqual([
      "node build.js; node test/online.js",
      "node build.js; zora test",
      "node build.js; node build.js",
    ]);
    const results = (row: Trial["row"], suite: number) => [
      result("", exitCodeTest, suite === 1 && (holdsThem || row !== "before")),
    ];
    expect(judged(planned, results).reason).toBe(reason);
  },
);

test("a step before a plain test still counts against a fix that breaks it", () => {
  const planned = plan(project("node checks.js && node test/old.js"), fix);
  const failsIn = (suite: number) =>
    planned.suites[suite]?.words[0] === "node checks.js" ? "suite" : "before";
  const results = (row: Trial["row"], suite: number) => [result("", exitCodeTest, row !== failsIn(suite))];
  expect(judged(planned, results).reason).toBe("breaks");
});

test.for([
  [["suite"], "Timeout of 2000ms exceeded.", "proven"],
  [["before-1"], "Error: Test timed out in 5000ms.", "proven"],
  [["suite", "suite-2"], "Timeout of 2000ms exceeded.", "breaks"],
  [["suite"], "AssertionError: expected { timeout: 0 } to equal { timeout: 5 }", "flakySuite"],
  [["before-1"], "1 !== 2", "proven"],
  [["suite", "suite-2", "control-2"], "used 12 MB", "proven"],
  [["suite", "control-2"], "used 12 MB", "proven"],
])("an old test that fails in %s with `%s` gives %s", ([runs, message, reason]) => {
  const results = (row, _, name) =>
    goodFix(row).map((one) =>
      one.name[0] === "old" && runs.includes(name) ? { ...one, status: "failed", message } : one,
    );
  expect(judged(plan(project("node --test"), fix), results).reason).toBe(reason);
});

test.for([
  ["lacks it, is repeated with the others", "control", "proven"],
  ["passes it, is flaky", "after", "flakyBefore"],
])("a failure whose file alone %s", ([, alone, reason]) => {
  const planned = plan(project("node --test"), { ...fix, "test/fixtures/a.json": "{}" });
  expect(judged(planned, (row, _, name) => goodFix(name === "before-2" ? alone : row)).reason).toBe(reason);
});

test.for([
  ["mocha", "unfinished"],
  ["node --test", "proven"],
])("an old hang under %s, where it hides all later files or none, gives %s", ([script, reason]) => {
  const judgement = judged(plan(project(script), fix), (row) => [...goodFix(row), hang("test/slow.js")]);
  expect(judgement.reason).toBe(reason);
  expect(JSON.stringify([judgement.broken, judgement.notes])).toContain("test/slow.js");
});

test("a test that gains a skip is silenced, even if the runner does not mention it", () => {
  const planned = plan(project("uvu"), { ...fix, "test/old.js": 'test.skip("old", check);' });
  const results = (row) => goodFix(row).filter(({ name }) => row !== "suite" || name[0] !== "old");
  expect(judged(planned, results).reason).toBe("breaks");
});

test("a changed expectation is known by its name where the whole suite gives it another file", () => {
  const planned = plan(project("mocha"), { "lib.js": "fixed", "test/old.js": "changed" });
  const results = (row) => [
    result("test/old.js", "kept", true),
    result(/before|after/.test(row) ? "test/old.js" : "test/last.js", "late", !/before|old-tests/.test(row)),
  ];
  expect(judged(planned, results)).toMatchObject({
    reason: "proven",
    notes: expect.arrayContaining(["Changed expectation: test/last.js > late"]),
  });
});

test("a failure that the base shares by chance is listed, and hides no real break", () => {
  const planned = plan(project("node --test"), fix);
  const results = (breaks) => (row, _, name) => [
    ...goodFix(row),
    result("test/old.js", "memory", !/suite|control-2/.test(name)),
    result("test/old.js", "steady", !(breaks && row === "suite")),
  ];
  expect(judged(planned, results(false)).notes).toEqual([expect.stringMatching(/reliably.*> memory$/)]);
  expect(judged(planned, results(true))).toMatchObject({ reason: "breaks", broken: [{ name: ["steady"] }] });
});

test.for([
  ["leaves alone is no part of the evidence", "wait(1)", "proven"],
  ["edits is flaky", "wait(2)", "flakyBefore"],
  ["edits under a computed title is flaky", "wait(2)", "flakyBefore", "%s"],
])(
  "in a changed file, a test that fails once and that the change %s",
  ([, body, reason, title = "timed"]) => {
    const timed = (code) => `test("${title}", () => ${code});\n`;
    const planned = plan(
      { ...project("node --test"), "test/old.js": timed("wait(1)") },
      { "lib.js": "fixed", "test/old.js": `${timed(body)}test("new", check);\n` },
    );
    const results = (row, _, name) => [
      result("test/old.js", "timed", name !== "before-1"),
      ...(/control|old-tests/.test(row) ? [] : [result("test/old.js", "new", row !== "before")]),
    ];
    expect(judged(planned, results).reason).toBe(reason);
  },
);

test("a new test that nothing ran has not passed, even if its fixture came with it", () => {
  const change = { "lib.js": "fixed", "test/7/test.js": "new", "test/7/routes/a.js": "route" };
  const results = () => [result("test/old.js", "old", true)];
  expect(judged(plan(project("jest"), change), results).reason).toBe("neverRan");
});

test.for([
  ["that the runner leaves out proves nothing", 'test("loads", () => load({ bun: true }));', "neverRan"],
  ["with no title to read proves nothing", 'test.each([\n1,\n])("loads %s", load);', "neverRan"],
  ["that is only meant to compile is evidence", "load({ bun: true });", "proven"],
])("a type error in a test %s", ([, text, reason]) => {
  const manifest = { scripts: { test: "vitest" }, devDependencies: { typescript: "*" } };
  const planned = plan({ "package.json": manifest }, { "lib.ts": "fixed", "bun/a.test.ts": text });
  const diagnostic = { ...result("bun/a.test.ts", "TS2353", false), unnamed: "diagnostic" };
  const types = (row) => [
    result("bun/a.test.ts", "(checked)", true),
    ...(row === "before" ? [diagnostic] : []),
  ];
  const results = (row, suite) => (suite === 0 ? [result("test/old.js", "old", true)] : types(row));
  expect(judged(planned, results).reason).toBe(reason);
});

test.for([
  ["another failure", "sum", "Timeout of 2000ms exceeded."],
  ["a plain script's failure", exitCodeTest, "3 !== 4"],
])("%s in the control's repeat excuses no break", ([, title, atBase]) => {
  const results = (row, _, name) => [
    ...goodFix(row),
    {
      ...result("test/old.js", title, !/suite|control-2/.test(name)),
      message: row === "suite" ? "3 !== 4" : atBase,
    },
  ];
  expect(judged(plan(project("node --test"), fix), results).reason).toBe("breaks");
});

test("a new test does not stand for a masked one of the same name in another file", () => {
  const planned = plan(
    { ...project("mocha"), "test/b.js": "b" },
    { "lib.js": "fixed", "test/b.js": "stubs" },
  );
  const results = (row) => [
    result("test/b.js", "kept", true),
    ...(/control|old-tests/.test(row) ? [] : [result("test/b.js", "works", row !== "before")]),
    ...(/before|after/.test(row) ? [] : [result("test/old.js", "works", row !== "old-tests")]),
  ];
  expect(judged(planned, results).reason).toBe("weakened");
});

test("tests that the control's repeat does not reach either are not blamed on the fix", () => {
  const results = (row, _, name) => [
    ...goodFix(row),
    result("test/long.js", `stopped in ${name}`, false),
    ...(name === "control" ? [result("test/long.js", "late", true)] : []),
  ];
  const whole = (row, suite, name) => (/control|suite/.test(row) ? results(row, suite, name) : goodFix(row));
  expect(judged(plan(project("tap"), fix), whole).reason).toBe("flakySuite");
});

test.for([
  ["test/web.js", "proven"],
  ["test/new.js", "partlyFixed"],
])("a test in %s that needs the network, and that the control never reached, gives %s", ([file, reason]) => {
  const online = { ...result(file, "online", false), message: "getaddrinfo EAI_AGAIN example.com" };
  const results = (row) => [...goodFix(row), ...(row === "control" ? [] : [online])];
  expect(judged(plan(project("tap"), fix), results).reason).toBe(reason);
});

test.for([
  ["value.json", "proven"],
  ["other.json", "weakened"],
])(
  "an untouched test that needs %s with the fix, where the change adds value.json, gives %s",
  ([name, reason]) => {
    const message = `Error: ENOENT: no such file or directory, open '/sandbox/work/test/fixtures/${name}'`;
    const results = (row) => [
      ...goodFix(row),
      { ...result("test/old.js", "value", row !== "old-tests"), message },
    ];
    const planned = plan(project("mocha"), { ...fix, "test/fixtures/value.json": "null" });
    expect(judged(planned, results).reason).toBe(reason);
  },
);
