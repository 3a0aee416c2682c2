import { expect, test } from "vitest";
import { finish } from "#lib/workspace/workspace.ts";
import { goodFix, sample } from "#testing/proofs.ts";
import { earlyName, standsIn } from "./early-suite.ts";
import type { Trial } from "./judging.ts";
import { startProof, stepProof } from "./proof.ts";

test("a good fix has its suite run once, beside the control", async () => {
  const { propose, host } = sample();
  let ran: string[] = [];
  const proof = await finish(startProof(propose(goodFix)), (state) => {
    ran = Object.keys(state.finished);
    return stepProof(state, host);
  });

  expect(proof.verdict).toBe("proven");
  expect(ran.filter((name) => name.includes("suite"))).toEqual([earlyName]);
  expect(proof.runs.filter(({ row }) => row === "suite")).toHaveLength(1);
});

test("the early run counts only as the very run that the rules ask for", () => {
  const early: Trial = { name: earlyName, row: "suite", targets: [{ suite: 0 }, { suite: 1 }] };
  const asked = { ...early, name: "suite", limitMs: 1000 };
  const run = { tests: [], command: "", ms: 999, logTail: "" };

  expect(standsIn(early, run, asked)).toBe(true);
  expect(standsIn(early, { ...run, ms: 1000 }, asked)).toBe(false);
  expect(standsIn(early, { ...run, failedAt: "services" }, asked)).toBe(false);
  expect(standsIn(early, run, { ...asked, targets: [{ suite: 0 }] })).toBe(false);
  expect(standsIn(early, run, { ...asked, name: "suite-2" })).toBe(false);
});
