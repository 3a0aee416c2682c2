import { expect } from "vitest";
import { test } from "#testing/docket.ts";
import { runFaults } from "#testing/faults/run.ts";

test("six cases get through every kind of fault", { timeout: 400_000 }, async ({ directory }) => {
  const { struck, violations } = await runFaults({ directory, count: 6, seed: 1 });
  expect(violations).toEqual([]);
  expect(Object.values(struck)).not.toContain(0);
});
