import { expect, test } from "vitest";
import { parseTap, readAssertions } from "./tap-format.ts";

test("a failure's details may hold a function, as tap writes one", () => {
  const report = `not ok 1 - validates
  ---
  found:
    validate: !function |-
      "validate"
      () => true
  ...
1..1`;
  expect(readAssertions(parseTap(report), "a.js")).toMatchObject([
    { status: "failed", message: expect.stringContaining("() => true") },
  ]);
});
