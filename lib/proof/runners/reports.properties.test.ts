/** Reports are written here as each runner writes them, and must read back as what went in. */
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { identify, type Status } from "../results.ts";
import type { RunnerName } from "./runner.ts";
import { runners } from "./runners.ts";

fc.configureGlobal({ seed: 1, numRuns: 60 });

type Result = { title: string; status: Status; message: string };

const textOf = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((chosen) => chosen.join(""));
const awkward = [..."a1é😀 -:\"'<>&(){}[]#\\", "&amp;", "not ok", "]]>", " # SKIP", "__proto__"];
const results = fc
  .array(
    fc.record({
      title: textOf(...awkward),
      status: fc.constantFrom<Status>("passed", "failed", "skipped"),
      message: textOf(...awkward, "\n", "\nok 1\n", "\n...\n", "</failure>"),
    }),
    { minLength: 1, maxLength: 6 },
  )
  .map((all) => all.map((result, at) => ({ ...result, title: `t${result.title}${at}` })));

const jsonLines = (values: object[]) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
const xml = (text: string) =>
  text.replace(/[&<>"\n]/g, (mark) => ({ "&": "&amp;", "<": "&lt;" })[mark] ?? `&#${mark.charCodeAt(0)};`);
const indented = (text: string) => text.replace(/^(?=.)/gm, "    ");

function point({ title, status, message }: Result, at: number): string {
  const line = `ok ${at + 1} - ${title.replace(/[\\#]/g, "\\$&")}`;
  if (status === "failed") return `not ${line}\n  ---\n  message: ${JSON.stringify(message)}\n  ...\n`;
  return `${line}${status === "skipped" ? " # SKIP" : ""}\n`;
}
const points = (all: Result[]) => `${all.map(point).join("")}1..${all.length}\n`;
const subtest = (result: Result, at: number) =>
  (result.status === "skipped" ? "" : `# Subtest: ${result.title}\n${indented(points([result]))}`) +
  point(result, at);
const subtests = (all: Result[]) => `${all.map(subtest).join("")}1..${all.length}\n`;

function junit(all: Result[]): string {
  const inside = ({ status, message }: Result) =>
    ({ passed: "", skipped: "<skipped/>", failed: `<failure message="${xml(message)}"/>` })[status];
  const cases = all.map((result) => `<testcase name="${xml(result.title)}">${inside(result)}</testcase>`);
  return `<?xml version="1.0"?><testsuites><testsuite>${cases.join("\n")}</testsuite></testsuites>`;
}

const writers: Partial<Record<RunnerName, (all: Result[]) => string>> = {
  ava: (all) => `TAP version 13\n${points(all)}`,
  command: (all) => `TAP version 13\n${subtests(all)}`,
  tap: (all) => {
    const status = all.some((result) => result.status === "failed") ? "failed" : "passed";
    const closing = point({ title: "a.js", status, message: "" }, 0);
    return `TAP version 14\n1..1\n# Subtest: a.js\n${indented(subtests(all))}${closing}`;
  },
  tape: (all) => {
    const section = (result: Result, at: number) =>
      result.status === "skipped" ? `# SKIP ${result.title}\n` : `# ${result.title}\n${point(result, at)}`;
    return `TAP version 13\n${all.map(section).join("")}\n1..${all.length}\n# tests ${all.length}\n`;
  },
  pytest: junit,
  jest: (all) => {
    const assertionResults = all.map(({ title, status, message }) => ({
      title,
      status: status === "skipped" ? "pending" : status,
      failureMessages: [message],
    }));
    return JSON.stringify({ testResults: [{ name: "a.js", status: "passed", assertionResults }] });
  },
  mocha: (all) =>
    jsonLines(
      all.flatMap(({ title, status, message }) =>
        ["started", status].map((event) => ({ event, file: "a.js", name: [title], isTest: true, message })),
      ),
    ),
  node: (all) =>
    jsonLines(
      all.map(({ title: name, status, message }) => ({
        type: status === "failed" ? "test:fail" : "test:pass",
        ...{ name, message, nesting: 0, isSuite: false, isSkipped: status === "skipped" },
      })),
    ),
  go: (all) => {
    const events = ({ title: Test, status, message }: Result) =>
      ["run", "output", status.slice(0, 4)].map((Action) => ({
        Action,
        Package: "m",
        Test,
        Output: message,
      }));
    return `m\n${jsonLines(all.flatMap(events))}`;
  },
};

const read = (runner: string, report: string) =>
  runners[runner].read({ report, log: "", code: 1, timedOut: false, files: ["a.js"], locate: String });
const outcomes = (runner: string, report: string) =>
  read(runner, report).map(({ name, status }) => ({ title: name.join(""), status }));

describe.for(Object.entries(writers))("%s", ([runner, write]) => {
  test("every test comes back once, with its name and status", async () => {
    await fc.assert(
      fc.property(results, (all) => {
        const found = outcomes(runner, write(all));
        expect(found).toHaveLength(all.length);
        for (const { title, status } of all) expect(found).toContainEqual({ title, status });
      }),
    );
  });

  test("a report that is cut short passes no test that failed", async () => {
    await fc.assert(
      fc.property(results, fc.nat(1000), (all, share) => {
        const report = write(all);
        const cut = outcomes(runner, report.slice(0, (report.length * share) / 1000));
        for (const { title } of all.filter(({ status }) => status === "failed"))
          expect(cut).not.toContainEqual({ title, status: "passed" });
      }),
    );
  });
});

test.for([
  ["tsc", (file, line, text) => `${file}(${line},1): error TS2322: ${text}\n  More.\n`],
  ["tsd", (file, line, text) => `\n  ${file}:${line}:1\n  ✖  ${line}:1  TS2322: ${text}  \n`],
] as const)("%s gives each diagnostic its file and line", async ([runner, write]) => {
  const diagnostic = fc.tuple(
    fc.constantFrom("a.ts", "app/(auth)/[id].tsx"),
    fc.nat(),
    textOf(...awkward, "b.ts(1,2): error TS1: ").map((text) => `t${text}.`),
  );
  await fc.assert(
    fc.property(fc.array(diagnostic, { minLength: 1 }), (all) => {
      const failures = read(runner, all.map((each) => write(...each)).join("")).filter(
        ({ message }) => message,
      );
      expect(failures.map(({ message }) => message?.split("\n")[0])).toEqual(
        all.map(([file, line, text]) => `${file}:${line}: TS2322: ${text}`),
      );
    }),
  );
});

test("no runner throws on a mangled report, whichever wrote it", async () => {
  const lines = fc
    .tuple(fc.constantFrom(...Object.values(writers)), results)
    .chain(([write, all]) => fc.shuffledSubarray(write(all).split(/(?<=[\n>])/)));
  const debris = textOf(
    "null\n",
    "[]\n",
    "Bail out!\n",
    "1..0\n",
    "pragma +strict\n",
    "\0",
    "\r",
    "<!DOCTYPE",
  );
  const examples: [string[], string][] = [
    [["TAP version 13\nok 1\n", " ".repeat(100_000)], "ok 1"],
    [["TAP version 13\n1..1\nnot ok 1\n  ---\n  a: &a\n    b: *a\n  ...\n"], ""],
    [["<testsuite>".repeat(20_000)], ""],
  ];
  await fc.assert(
    fc.property(lines, debris, (pieces, junk) => {
      for (const runner of Object.keys(runners))
        expect(() => identify(0, read(runner, pieces.join("") + junk))).not.toThrow();
    }),
    { examples },
  );
});
