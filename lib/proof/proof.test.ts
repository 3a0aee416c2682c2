import { describe, expect, test } from "vitest";
import { finish } from "#lib/workspace/workspace.ts";
import {
  doubles,
  goodFix,
  keeps,
  library,
  manifest,
  names,
  negates,
  newTest,
  nodeTests,
  project,
  sample,
  sandboxes,
} from "#testing/proofs.ts";
import { type ProofState, startProof, stepProof } from "./proof.ts";

const stored = (state: ProofState): ProofState => JSON.parse(JSON.stringify(state));

describe("steps", () => {
  test("a proof whose every step dies once after its work still ends the same, and leaves no sandbox", async () => {
    const { propose, host } = sample();
    const proof = await finish(startProof(propose(goodFix)), async (state) => {
      await stepProof(stored(state), { ...host, waitMs: 50 });
      return stepProof(stored(state), { ...host, waitMs: 60_000 });
    });
    expect(proof.verdict).toBe("proven");
    expect(await sandboxes.list()).toEqual([]);
  });

  test("a sandbox that vanishes under its tests is rebuilt", async () => {
    const { propose, host } = sample();
    const lost = new Set<string>();
    const proof = await finish(startProof(propose(newTest)), async (state) => {
      for (const [name, trial] of Object.entries(state.running)) {
        if (!("setup" in trial) || lost.has(name)) continue;
        lost.add(name);
        await sandboxes.destroy(`${state.request.name}-${name}.0`);
      }
      return stepProof(stored(state), { ...host, waitMs: 0 });
    });
    expect([proof.verdict, lost.size]).toEqual(["reproduced", 3]);
  });

  test("a head may be a patch, which must give the promised tree", async () => {
    const { propose, host, git, base } = sample();
    const request = propose({ ...goodFix, "logo.bin": "\0\x01", "with space.txt": "" });
    const patch = async () => Buffer.from(git("diff", "--binary", base, "HEAD"));
    const prove = (tree: string) =>
      finish(startProof({ ...request, head: { tree } }), (state) => stepProof(state, { ...host, patch }));

    const tree = git("rev-parse", "HEAD^{tree}").trim();
    expect(await prove(tree)).toMatchObject({ verdict: "proven", headTree: tree });
    await expect(prove("0".repeat(40))).rejects.toThrow(`The patch gives the tree ${tree}`);
  });
});

describe("a plain script", () => {
  const repro = { "repro.js": 'process.exit(require("./lib.js").abs(-1) === 1 ? 0 : 1);' };
  const script = { command: "node repro.js", files: ["repro.js"] };

  test("counts as one test, and the proof says so", async () => {
    const proof = await sample().prove(repro, { script });
    expect(proof).toMatchObject({
      verdict: "reproduced",
      repeat: "node repro.js",
      notes: [expect.stringContaining("exit code")],
    });
  });

  test("that the test setting names is still checked against the project's suite", async () => {
    const proof = await sample().prove(
      { ...repro, "lib.js": library.careless },
      { project: { test: "node repro.js" } },
    );
    expect([proof.verdict, names(proof.broken)]).toEqual([
      "breaks-others",
      ["test/double.test.js > doubles"],
    ]);
  });

  test.for(["if (", 'require("./absent.js");'])("that cannot run is no reproduction: %s", async (text) => {
    expect((await sample().prove({ "repro.js": text }, { script })).verdict).toBe("inconclusive");
  });
});

describe("settings", () => {
  test("services are up during each run", async () => {
    const services = `node -e 'require("http").createServer((_, r) => r.end("-1")).listen(8125, () => fs.writeFileSync("/tmp/up", ""))' & until [ -e /tmp/up ]; do sleep 0.05; done`;
    const asks =
      'test("asks", async () => assert.equal(lib.abs(await (await fetch("http://localhost:8125")).json()), 1));';
    const proof = await sample().prove({ "test/ask.test.js": nodeTests(asks) }, { project: { services } });
    expect(proof.failedBefore).toEqual([
      { test: "test/ask.test.js > asks", message: expect.stringContaining("-1 == 1") },
    ]);
  });

  test("a suite limited to the changed tests misses a break elsewhere, and says that it was limited", async () => {
    const proof = await sample().prove(
      { ...newTest, "lib.js": library.careless },
      { project: { suite: "changed" } },
    );
    expect(proof).toMatchObject({
      verdict: "proven",
      notes: [expect.stringContaining("limited to: test/abs.test.js")],
    });
  });

  test("a base whose tests hang gives a clear answer", async () => {
    const { prove } = sample({ "lib.js": "for (;;);", "test/double.test.js": null });
    const proof = await prove(newTest, { timeoutMs: 500 });
    expect(proof).toMatchObject({
      verdict: "environment-failed",
      reason: expect.stringContaining("time limit"),
    });
  });
});

test("in a monorepo, a package that depends on the changed one is tested too", async () => {
  const { prove } = project({
    "package.json": manifest("npm test --workspaces", { workspaces: ["packages/*"] }),
    "packages/core/package.json": manifest("node --test", { name: "core", main: "lib.js" }),
    "packages/core/lib.js": library.buggy,
    "packages/core/test/abs.test.js": nodeTests('test("loads", () => {});'),
    "packages/app/package.json": manifest("node --test", { name: "app", dependencies: { core: "*" } }),
    "packages/app/lib.js": 'module.exports = require("core");',
    "packages/app/test/double.test.js": nodeTests(doubles),
  });
  const proof = await prove({
    "packages/core/lib.js": library.careless,
    "packages/core/test/abs.test.js": newTest["test/abs.test.js"],
  });
  expect([proof.verdict, names(proof.broken)]).toEqual([
    "breaks-others",
    ["packages/app/test/double.test.js > doubles"],
  ]);
  expect(proof.repeat).toBe("(cd packages/core && node --test test/abs.test.js)");
});

test("a dev dependency that the new test needs is installed without the fix too", async () => {
  const odd = nodeTests(
    'test("odd", () => assert.ok(require("is-number")(lib.abs(-1)) && lib.abs(-1) > 0));',
  );
  const needing = manifest("node --test test/*.test.js", {
    devDependencies: { "is-number": "7.0.0" },
    description: "New",
  });
  const proof = await sample().prove({
    "package.json": needing,
    "lib.js": library.fixed,
    "test/odd.test.js": odd,
  });
  expect([proof.verdict, names(proof.failedBefore)]).toEqual(["proven", ["test/odd.test.js > odd"]]);
});

test("node:test charges an abort, which leaves no time to report, to the open test", async () => {
  const aborting = library.buggy.replace("=> n;", "=> (n < 0 ? process.abort() : n);");
  const proof = await sample({ "lib.js": aborting }).prove(newTest);
  expect([proof.verdict, names(proof.failedBefore)]).toEqual(["reproduced", ["test/abs.test.js > negates"]]);
});

test("node:test names a failing test even if none of its events get out", async () => {
  const mutes = 'test("mutes", () => { process.stdout.write = () => true; });';
  const proof = await sample().prove({
    "test/abs.test.js": nodeTests(mutes, keeps, negates),
    "lib.js": library.fixed,
  });
  expect([proof.verdict, names(proof.failedBefore)]).toEqual(["proven", ["test/abs.test.js > negates"]]);
});
