import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "#testing/docket.ts";
import { lockFolder } from "./folder-lock.ts";

test("a folder that a live process holds is refused, and a dead one's is taken over", ({ directory }) => {
  const file = join(directory, "docket.pid");
  writeFileSync(file, String(process.ppid));
  expect(() => lockFolder(directory)).toThrow(`Process ${process.ppid} is using`);

  writeFileSync(file, String(spawnSync("true").pid));
  lockFolder(directory);
  expect(readFileSync(file, "utf8")).toBe(String(process.pid));
});
