import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { test } from "#testing/docket.ts";

const settings = (args, input = undefined) =>
  execa("node", ["cli/main.ts", "settings", ...args], { input, reject: false });

test("it prints the settings in force, as a file that gives the same ones", async ({ directory }) => {
  mkdirSync(join(directory, ".github"));
  writeFileSync(join(directory, ".github/docket.yaml"), "dryRun: yes\ntoolchain: { python: 3.10 }\n");
  expect(await settings([directory])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("Rename it"),
  });

  renameSync(join(directory, ".github/docket.yaml"), join(directory, ".github/docket.yml"));
  const { stdout } = await settings(["-", "--json"], (await settings([directory])).stdout);
  expect(JSON.parse(stdout)).toMatchObject({
    dryRun: true,
    toolchain: { python: "3.10" },
    budget: { perCase: 10 },
  });
});

test("an error gives the line and the likely key", async () => {
  expect(await settings(["-"], "test: a\nbudget:\n  percase: 5\n")).toMatchObject({
    exitCode: 1,
    stdout: "",
    stderr: 'standard input, line 3: "percase" is not a setting here; did you mean "perCase"?',
  });
});
