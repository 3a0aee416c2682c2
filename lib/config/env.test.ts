import { globSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

test(".env.example names every variable that the settings or the product's code read", () => {
  const read = (file: string) => readFileSync(file, "utf8");
  const code = globSync("{app,cli,inngest,lib}/**/*.{ts,tsx}").filter((file) => !file.endsWith(".test.ts"));
  // Test runners pass their own variables between scripts inside a sandbox.
  const names = code
    .filter((file) => !file.startsWith("lib/proof/"))
    .flatMap((file) => read(file).match(/\b(DOCKET|GITHUB|AUTH|INNGEST)_[A-Z_]*[A-Z]\b/g) ?? []);
  const example = read(".env.example");
  const notTheOperators = ["DOCKET_ROOT", "INNGEST_DEV"];

  expect(names).toContain("DOCKET_MODEL");
  expect(names.filter((name) => !example.includes(`# ${name}=`) && !notTheOperators.includes(name))).toEqual(
    [],
  );
});
