import { expect, test } from "vitest";
import { treeOf } from "./checks.ts";
import type { BisectRequest } from "./types.ts";

test.for<[string, BisectRequest["check"], boolean]>([
  ["a command", { run: "true" }, true],
  ["a reproduction's tests", { head: { tree: "tree" }, failedBefore: [] }, false],
])("whether the tree for %s may fill the shared cache", ([, check, fillsCache]) => {
  const request = { name: "bisect", bad: "bad", check, fillsCache: true, project: {} };
  expect(treeOf("commit", { request }).fillsCache).toBe(fillsCache);
});
