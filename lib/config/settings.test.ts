import { expect, test } from "vitest";
import { parseSettings, settingsInForce } from "./settings.ts";

test("a file as people type and save it reads like a clean one", () => {
  const clean = parseSettings(
    'dryRun: true\ntoolchain: { python: "3.10" }\nenv: { A: "1", B: "" }\nprotectedPaths: [vendor]',
  );
  const typed =
    "\uFEFF---\r\n# Ours\r\ndryRun:\u00a0Yes\rtest:\r\nbudget:\r\ntoolchain:\r\n  python: 3.10\r\nenv:\r\n  A: 1\r\n  B:\r\nprotectedPaths: vendor  \r\n";
  expect(parseSettings(typed)).toEqual(clean);
  expect(clean.project).toMatchObject({ toolchain: { python: "3.10" }, env: { A: "1", B: "" } });
});

test.for(["", "# Nothing yet\n", "---\n"])("%j gives the defaults", (text) => {
  expect(parseSettings(text)).toMatchObject({ dryRun: false, budget: { perCase: 10 } });
});

test.for([
  ["test: a\ndryrun: true", 'line 2: "dryrun" is not a setting here; did you mean "dryRun"?'],
  ["budget:\n  perCase: $5", "line 2: budget.perCase: expected a number"],
  ["dryRun: maybe", "line 1: dryRun: expected true or false"],
  ["env:\n\tA: b", "line 2: Tabs are not allowed"],
  ["test: a\ntest: b", "line 2: Map keys must be unique"],
  ["- test", "expected lines of the form `key: value`"],
  [Buffer.from("\uFEFFdryRun: true", "utf16le").toString(), "save it as UTF-8"],
  [`test: ${"x".repeat(70_000)}`, "larger than 64 KB"],
  ["\n".repeat(1_000_000), "larger than 64 KB"],
  [`test: a\nareas: ${"[".repeat(11)}${"]".repeat(11)}`, "line 2: the settings nest more than 10 deep"],
  ["- ".repeat(30_000), "line 1: the settings nest more than 10 deep"],
  ["test: {{ matrix.test }}", "line 1: a name must be text"],
  ["protectedPaths:\n  - *.lock", 'line 2: put quotes around "*.lock"'],
  ["a: &a []\nb: &b [*a, *a]\nc: [*b, *b]", "line 2: a value with an anchor cannot hold an alias"],
  ["env: &a\n  A: *a", "line 2: a value with an anchor cannot hold an alias"],
  [`test: &a x\nprotectedPaths: [${"*a,".repeat(101)}]`, "line 2: the file has more than 100 aliases"],
  [`test: &a ${"x".repeat(40_000)}\nbuild: *a`, "line 2: with its aliases written out, the file is larger"],
])("a bad file is refused with its cause (%#)", ([text, message]) => {
  expect(settingsInForce(text).error).toContain(message);
});

test("an alias repeats a list", () => {
  const { areas } = parseSettings("protectedPaths: &built [dist, vendor]\nareas:\n  build: *built");
  expect(areas).toEqual({ build: ["dist", "vendor"] });
});

test("a bad file that may ask for a dry run is taken to", () => {
  const dryRun = (text) => settingsInForce(`${text}\noops: 1`).settings.dryRun;
  expect(["dryRun: true", "dry-run: on", "dryRun: false", "# dryRun: true", ""].map(dryRun)).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});
