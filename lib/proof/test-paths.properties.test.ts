import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isNamedAsTest, isRunnerConfig, isSupportPath, isTestPath } from "./test-paths.ts";

fc.configureGlobal({ seed: 1, numRuns: 300 });

const oneOf = fc.constantFrom;
const folders = fc
  .array(oneOf("src/", "packages/", "a b/", "é/", "latest/", "contests/", "inspect/", "(x)/", "a\nb/"), {
    maxLength: 3,
  })
  .map((names) => names.join(""));
const stem = oneOf("index", "latest", "attest", "testament", "respec", "a.b", "é", "[id]", "a\nb");
const script = oneOf(".js", ".cjs", ".mjs", ".ts", ".mts", ".jsx", ".tsx");

test("a name that only contains the word is source", async () => {
  await fc.assert(
    fc.property(folders, stem, fc.oneof(script, oneOf(".py", ".go")), (above, name, ending) => {
      expect(isTestPath(above + name + ending)).toBe(false);
    }),
  );
});

test("a test's name makes it one in any folder, and a fixture at that place is none", async () => {
  const testName = fc.oneof(
    fc.tuple(stem, oneOf(".test", ".spec", "-test", "_test"), script).map((parts) => parts.join("")),
    stem.chain((name) => oneOf(`test_${name}.py`, `${name}_test.go`)),
  );
  await fc.assert(
    fc.property(folders, testName, (above, name) => {
      const fixture = `${above}fixtures/${name}`;
      expect([isTestPath(above + name), isNamedAsTest(above + name)]).toEqual([true, true]);
      expect([isTestPath(fixture), isSupportPath(fixture), isNamedAsTest(fixture)]).toEqual([
        true,
        true,
        false,
      ]);
    }),
  );
});

test("everything under a test folder belongs to the tests", async () => {
  const testFolder = fc.mixedCase(oneOf("test/", "tests/", "spec/", "__tests__/", "testdata/", "e2e/"));
  await fc.assert(
    fc.property(folders, testFolder, fc.string({ unit: "binary" }), (above, folder, rest) => {
      expect(isTestPath(above + folder + rest)).toBe(true);
    }),
  );
});

test("a runner's settings are known by their ending, after any number of words", async () => {
  const words = fc
    .array(oneOf("-a", ".b", "-e2e"), { maxLength: 60, size: "max" })
    .map((all) => all.join(""));
  await fc.assert(
    fc.property(folders, oneOf("jest", "vitest", "ava"), words, script, (above, runner, middle, ending) => {
      const start = above + runner + middle;
      expect([`${start}.config${ending}`, start + ending].map(isRunnerConfig)).toEqual([true, false]);
    }),
    { examples: [["", "jest", "-a".repeat(120), ".js"]] },
  );
});
