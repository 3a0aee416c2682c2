import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decide, type History, oldestBad, type Probe } from "./search.ts";
import { stepsBack } from "./steps-back.ts";
import { isSameFailure, symptomsOf } from "./symptoms.ts";
import type { Attempt } from "./types.ts";

/** Bisects a straight history of the commits "0" to `last`. */
async function search(last: number, check: (commit: number, probe: Probe) => Attempt["outcome"]) {
  const history: History = {
    ancestors: async () => ["0"],
    parents: async (commit) => [`${Number(commit) - 1}`],
    async between(goods, bad) {
      const good = Math.max(...goods.map(Number));
      const range = Array.from({ length: Number(bad) - good }, (_, index) => good + 1 + index);
      const offCentre = (commit: number) => Math.abs(commit - (good + Number(bad)) / 2);
      return range.sort((one, other) => offCentre(one) - offCentre(other)).map(String);
    },
  };
  const attempts: Attempt[] = [];
  for (;;) {
    const next = await decide({ good: "0", bad: `${last}` }, attempts, history);
    if ("kind" in next) return { ...next, bad: Number(oldestBad(attempts)), attempts };
    if (attempts.length > 1000) throw new Error("The search does not end.");
    attempts.push({ ...next, outcome: check(Number(next.commit), next), detail: "" });
  }
}

test("whatever is broken and whatever borrowed dependencies show, no innocent commit is blamed", async () => {
  const commit = fc.integer({ min: 1, max: 59 });
  const property = fc.asyncProperty(
    commit,
    fc.nat(61),
    fc.array(commit),
    async (culprit, seeming, broken) => {
      const result = await search(60, (one, { rigour }) => {
        if (rigour === "borrowed") return one >= seeming ? "bad" : "good";
        return broken.includes(one) ? "install" : one >= culprit ? "bad" : "good";
      });

      expect(["found", "range"]).toContain(result.kind);
      if (result.kind === "found") expect(result.bad).toBe(culprit);
      else expect(result.candidates).toContain(`${culprit}`);
      if (broken.length === 0) expect(result.kind).toBe("found");
    },
  );
  await fc.assert(property, { numRuns: 500 });
});

test("a thousand commits take three runs on their own dependencies", async () => {
  const { attempts, bad } = await search(1000, (commit) => (commit >= 377 ? "bad" : "good"));

  expect(bad).toBe(377);
  expect(attempts.length).toBeLessThanOrEqual(14);
  expect(attempts.filter(({ rigour }) => rigour !== "borrowed").map(({ commit }) => commit)).toEqual([
    "1000",
    "377",
    "376",
  ]);
});

test("a check that does not repeat blames nobody", async () => {
  const flaky = (commit: number, { rigour }: Probe) => (commit === 8 && rigour !== "repeat" ? "bad" : "good");
  expect(await search(8, flaky)).toMatchObject({ kind: "unsteady" });
});

test("a good revision that fails too is reported", async () => {
  expect(await search(8, () => "bad")).toMatchObject({ kind: "good-fails" });
});

test("the search for a good commit starts at the releases that the report names", () => {
  const line = ["h", "g", "f", "e", "d", "c", "b", "a"];
  const tags = { "v2.2.0": "g", "v2.1.0": "f", "v2.0.0": "e", "lib@1.2.0": "d", "1.1.0": "c", nightly: "h" };

  expect(stepsBack(line, tags, "")).toEqual(["g", "f", "d", "c", "a"]);
  expect(stepsBack(line, tags, "It worked in 2.0, on Node 22.1.0.")).toEqual(["e", "d", "c", "a"]);
  expect(stepsBack(line, {}, "")).toEqual(["h", "g", "e", "a"]);
});

test.each([
  [
    "TypeError: Cannot read properties of null (reading 'a')",
    "TypeError: Cannot read properties of undefined",
    true,
  ],
  ["TypeError: Cannot read properties of null", "TypeError: lib.abs is not a function", false],
  ["Error: expected 1, got 2", "Error: expected 1, got 'three'", true],
  ["Error: expected 1, got 2", "Error: Cannot find module './lib'", false],
  ["not ok 3 negates", "not ok 1 triples\nnot ok 2 negates\nTypeError: triple", true],
  ["not ok 3 negates", "not ok 1 triples", false],
  ["", "SyntaxError: Unexpected token", false],
])("after %j, is %j the same failure? %s", (reference, seen, isSame) => {
  expect(isSameFailure(symptomsOf(reference), symptomsOf(seen))).toBe(isSame);
});
