import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { finish } from "#lib/workspace/workspace.ts";
import { type Files, keeps, library, manifest, negates, nodeTests, sandboxes } from "#testing/proofs.ts";
import { startRegistry } from "#testing/registry.ts";
import { repository } from "#testing/workspaces.ts";
import { startBisect, stepBisect } from "./bisect.ts";
import type { BisectRequest } from "./types.ts";

const versions = { good: library.fixed, bad: library.buggy, broken: "exports.abs = (;" };
const files = [{ path: "check.js", base64: btoa('require("assert").equal(require("./lib.js").abs(-1), 1)') }];

/** A commit for each word, or for each set of files. */
function historyOf(...steps: (keyof typeof versions | Files)[]) {
  const [first = {}, ...rest] = steps.map((step) =>
    typeof step === "string" ? { "lib.js": versions[step] } : step,
  );
  const repo = repository(first);
  const commits = [
    repo.base,
    ...rest.map((changes, index) => repo.commit({ ...changes, count: `${index}` })),
  ];
  const ends = { good: commits[0], bad: commits.at(-1) ?? "" };
  function bisect(options: Partial<BisectRequest> = {}, host = repo.host) {
    const request = {
      name: "bisect",
      ...ends,
      check: { run: "node check.js", files },
      fillsCache: true,
      project: {},
      ...options,
    };
    return finish(startBisect(request), (state) => stepBisect(JSON.parse(JSON.stringify(state)), host));
  }
  return { ...repo, commits, bisect };
}

test("a commit that fails for another reason is skipped, and not blamed", async () => {
  const { bisect, commits } = historyOf("good", "good", "broken", "broken", "good", "bad", "bad");

  expect(await bisect()).toMatchObject({
    kind: "found",
    culprit: commits[5],
    skipped: expect.arrayContaining([
      expect.objectContaining({ commit: commits[3], cause: "other-failure" }),
    ]),
  });
  expect(await sandboxes.list()).toEqual([]);
});

test("a commit that does not build, just before the first bad one, leaves a range", async () => {
  const { bisect, commits } = historyOf("good", "broken", "bad", "bad");
  const result = await bisect({ project: { build: "node --check lib.js" } });

  expect(result).toMatchObject({
    kind: "range",
    culprit: null,
    skipped: [{ commit: commits[1], cause: "build" }],
  });
  expect(result.candidates.toSorted()).toEqual(commits.slice(1, 3).toSorted());
});

test("a bug that an upgraded dependency brought in is blamed on the upgrade", async () => {
  await startRegistry({ name: "pad", version: "1.0.0" }, { name: "pad", version: "2.0.0" });
  const using = (pad: string) => ({ "package.json": manifest("", { dependencies: { pad } }) });
  const { bisect, commits } = historyOf(using("1"), {}, using("2"), {});
  const check = { run: `node -e 'assert.equal(require("pad"), "pad 1.0.0")'` };

  expect(await bisect({ check })).toMatchObject({ kind: "found", culprit: commits[2] });
});

test("a case's reproduction is carried into each tree, and only its failing test counts", async () => {
  const start = {
    "package.json": manifest("node --test test/*.test.js"),
    "test/abs.test.js": nodeTests(keeps),
  };
  const feature = { "lib.js": `${library.buggy}exports.triple = (n) => n * 3;` };
  const repo = historyOf({ ...start, "lib.js": library.fixed }, "good", "bad", feature);
  repo.git("tag", "v1.0.0", repo.commits[1] ?? "");
  const triples = 'test("triples", () => assert.equal(lib.triple(1), 3));';
  const reproduction = repo.commit({ "test/abs.test.js": nodeTests(keeps, triples, negates) });
  const patch = async () =>
    execFileSync("git", ["show", "--binary", "--format=", reproduction], { cwd: repo.dir });
  const head = { tree: repo.git("rev-parse", `${reproduction}^{tree}`).trim() };
  const check = { head, failedBefore: ["test/abs.test.js > negates"] };

  expect(await repo.bisect({ good: undefined, check }, { ...repo.host, patch })).toMatchObject({
    kind: "found",
    culprit: repo.commits[2],
    skipped: [],
  });
});

describe("with nothing to find", () => {
  test("a bug that was always there is said to be", async () => {
    const { bisect } = historyOf("bad", "bad", "bad");
    expect(await bisect({ good: undefined })).toMatchObject({ kind: "always-there", culprit: null });
  });

  test("a check that passes, or cannot start, at the bad revision ends it at once", async () => {
    const { bisect } = historyOf("good", "good");
    expect(await bisect()).toMatchObject({ kind: "bad-passes", steps: 1 });
    expect(await bisect({ check: { run: "no-such-program" } })).toMatchObject({
      kind: "bad-untestable",
      logTail: expect.stringContaining("command not found"),
    });
  });

  test("swapped revisions are refused", async () => {
    const { bisect, commits } = historyOf("good", "bad");
    await expect(bisect({ good: commits[1], bad: commits[0] })).rejects.toThrow("Are they swapped?");
  });
});
