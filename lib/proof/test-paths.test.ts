import { expect, test } from "vitest";
import { isTestPath } from "./test-paths.ts";

test("tests, and what only they use, belong to the tests", () => {
  const paths = [
    "test.js",
    "test/a.js",
    "src/a.spec.tsx",
    "a/__tests__/b.js",
    "a/__snapshots__/b.snap",
    "index.test-d.ts",
  ];
  const beyond = [
    "tests/conftest.py",
    "test_a.py",
    "a/b_test.go",
    "a/testdata/b.txt",
    "vitest.setup.ts",
    "tap-snapshots/a.cjs",
  ];
  expect([...paths, ...beyond].filter((path) => !isTestPath(path))).toEqual([]);
});

test("source that only sounds like a test does not", () => {
  const paths = [
    "src/latest.js",
    "src/contest/a.js",
    "lib/testing.ts",
    "src/inspect.js",
    "attest.go",
    "src/protest.py",
  ];
  expect(paths.filter(isTestPath)).toEqual([]);
});
