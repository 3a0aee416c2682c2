import { expect, test } from "vitest";
import { plan } from "#testing/plans.ts";

const cluesOf = (text: string) => plan({}, { "a.test.js": text }).clues;

test.for([
  ['test("a, b", { fails: true }, () => {});', ["a, b"]],
  ['it(\n  "a",\n  {\n    timeout: 5,\n    expectFailure: true,\n  },\n  () => {},\n);', ["a"]],
  ['test.each(rows)("a", { fails: true }, () => {});', ["a"]],
  ['test.serial.failing("a", () => {});', ["a"]],
  ["test(name, { fails: true }, () => {});", [""]],
  ['for (const row of [{ input: null, fails: true }]) test("a", () => {});', []],
  ['test.each([1, { fails: true }, 2])("a", () => {});', []],
  ['test("a", () => check("b", { fails: true }, 1));', []],
  ["expect(result.fails.length).toBe(0);", []],
] as const)("the expected failures in %j", ([text, titles]) => {
  expect(cluesOf(text).expectedToFail.head.map(({ title }) => title)).toEqual(titles);
});

test.for([
  ['test("a", { only: true }, () => {});', true],
  ['it.only("a", () => {});', true],
  ['test("a", () => filter(rows, { only: true }));', false],
] as const)("whether %j adds an only", ([text, addsOnly]) => {
  expect(cluesOf(text).addsOnly).toBe(addsOnly);
});

test("a mocked module with a method named `open` is not read as text", () => {
  const text = 'const mocked = t.mock("../lib/index.js", {});\nmocked.open("a");';
  expect(
    plan({ "lib/index.js": "old" }, { "lib/index.js": "new", "test/a.js": text }).clues.readsSource,
  ).toBe(false);
});
