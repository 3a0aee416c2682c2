import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { sandboxes } from "#testing/proofs.ts";
import { driverCommand, readDriver } from "./driver.ts";

const mebibyte = 1024 * 1024;
const lineOf = (bytes: number) =>
  `e30= 0 9 ${gzipSync(Buffer.alloc(bytes), { level: 1 }).toString("base64")} \n`;
const read = (lines: string) => readDriver(Buffer.from(`digest\n${lines}`), 9)?.outputs;

test("reports past 32 MB each or 128 MB together are refused, unless a hang wrote them", () => {
  const [atLimit, past] = [lineOf(32 * mebibyte), lineOf(32 * mebibyte + 1)];
  expect(read(atLimit)).toHaveLength(1);
  expect(read(past)).toBeUndefined();
  expect(read(atLimit.repeat(100))).toBeUndefined();
  expect(read(past.replace(" 0 ", " 137 "))).toMatchObject([{ timedOut: true }]);
});

test("a start that only waits is ended as a hang, long before the limit, and one that reports is not", async () => {
  const jobs = ["sleep 600", "for _ in {1..9}; do printf .; sleep 0.5; done"].map((script) => ({
    tag: script,
    helper: "",
    script,
  }));
  const setup = { services: "", prepare: "", testFiles: [] };
  const sandbox = await sandboxes.create("idle");
  const { stdout } = await sandbox.run(driverCommand(jobs, setup, { limitMs: 600_000, idleMs: 3000 }));

  expect(readDriver(stdout, 600_000)?.outputs).toMatchObject([
    { timedOut: true },
    { timedOut: false, code: 0, report: "........." },
  ]);
});
