import { utimes } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { digest } from "#lib/sandbox/files.ts";
import { memoryIn } from "#lib/sandbox/memory.ts";
import { plan } from "#testing/plans.ts";
import { scratch } from "#testing/proofs.ts";
import { earlierControl, keepControl } from "./earlier-control.ts";
import type { Trial } from "./judging.ts";
import { identify, type Status } from "./results.ts";
import type { ProofRequest } from "./types.ts";

const control: Trial = { name: "control", row: "control", targets: [{ suite: 0 }] };
const tree = { key: "installed", versions: { node: "24.0.0" } };
const memory = memoryIn(join(scratch, "memory"));

function context(base: string, more: Partial<ProofRequest> = {}) {
  const fillsCache = { base: true, head: false };
  return {
    request: { name: "p", base, head: { tree: "" }, fillsCache, project: {}, ...more },
    plan: plan({ "package.json": { scripts: { test: "mocha" } } }, { "lib.js": "fix", "test/a.js": "new" }),
    host: { memory, source: { key: "sample", url: "", isPublic: false }, waitMs: 0 },
  };
}

function resultOf(...statuses: Status[]) {
  const tests = statuses.map((status) => ({ file: "test/a.js", name: ["a"], status }));
  const run = { tests: identify(0, tests), command: "", ms: 1, logTail: "" };
  return { run, setup: { readyAt: 0, buildMs: 0, isBuilt: false, notes: [] } };
}

test("a control serves only its own base, settings and toolchain", async () => {
  await keepControl(control, tree, resultOf("passed"), context("one"));

  expect((await earlierControl(control, tree, context("one")))?.run).toEqual(resultOf("passed").run);
  expect(await earlierControl(control, tree, context("two"))).toBeUndefined();
  expect(
    await earlierControl(control, { ...tree, versions: { node: "22.0.0" } }, context("one")),
  ).toBeUndefined();
  expect(
    await earlierControl(control, tree, context("one", { project: { env: { TZ: "UTC" } } })),
  ).toBeUndefined();
});

test("a control with a failure is not kept, nor that of a base which is not trusted", async () => {
  await keepControl(control, tree, resultOf("passed", "failed"), context("failing"));
  await keepControl(
    control,
    tree,
    resultOf("passed"),
    context("fork", { fillsCache: { base: false, head: false } }),
  );

  for (const base of ["failing", "fork"])
    expect(await earlierControl(control, tree, context(base))).toBeUndefined();
});

test("what was kept is forgotten after an hour", async () => {
  await memory.set("key", "value");
  const written = new Date(Date.now() - 61 * 60_000);
  await utimes(join(scratch, "memory", digest("key")), written, written);

  expect(await memory.get("key")).toBeUndefined();
});
