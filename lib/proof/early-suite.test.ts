import { join } from "node:path";
import { expect, test } from "vitest";
import { memoryIn } from "#lib/sandbox/memory.ts";
import { finish } from "#lib/workspace/workspace.ts";
import { goodFix, library, sample, scratch } from "#testing/proofs.ts";
import { earlyName, standIn } from "./early-suite.ts";
import type { Trial } from "./judging.ts";
import { startProof, stepProof } from "./proof.ts";

test("a good fix has its suite run once, and leaves its control for the next proof of that base", async () => {
  const { propose, host } = sample();
  host.memory = memoryIn(join(scratch, "memory"));
  let ran: string[] = [];
  const proof = await finish(startProof(propose(goodFix)), (state) => {
    ran = Object.keys(state.finished);
    return stepProof(state, host);
  });

  expect(proof.verdict).toBe("proven");
  expect(ran.filter((name) => name.includes("suite"))).toEqual([earlyName]);
  expect(proof.runs.filter(({ row }) => row === "suite")).toHaveLength(1);

  const careless = propose({ ...goodFix, "lib.js": library.careless });
  expect(await finish(startProof(careless), (state) => stepProof(state, host))).toMatchObject({
    verdict: "breaks-others",
    notes: [expect.stringContaining("same base")],
  });
});

test("the early run counts only as the run that the rules ask for", () => {
  const early: Trial = { name: earlyName, row: "suite", targets: [{ suite: 0 }, { suite: 1 }] };
  const asked = { ...early, name: "suite", limitMs: 1000 };
  const run = { tests: [{ suite: 0 }, { suite: 1 }], command: "", ms: 999, logTail: "" };

  expect(standIn(early, run, asked)).toEqual(run);
  expect(standIn(early, run, { ...asked, targets: [{ suite: 0 }] })?.tests).toEqual([{ suite: 0 }]);
  expect(standIn(early, { ...run, ms: 1000 }, asked)).toBeUndefined();
  expect(standIn(early, { ...run, failedAt: "services" }, asked)).toBeUndefined();
  expect(standIn(early, run, { ...asked, targets: [{ suite: 2 }] })).toBeUndefined();
  expect(standIn(early, run, { ...asked, name: "suite-2" })).toBeUndefined();
});
