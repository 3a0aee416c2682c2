import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { settingsInForce } from "#lib/config/settings.ts";
import { settingsJsonSchema } from "./settings-schema.ts";

const published = JSON.parse(readFileSync("public/docket.schema.json", "utf8"));
const validate = new Ajv({ strict: true, allowUnionTypes: true }).compile(published);

test("the published schema is current", () => {
  expect(published, "Run scripts/settings-schema.sh").toEqual(settingsJsonSchema());
});

const example = readFileSync("docs/settings.md", "utf8").match(/```yaml\n(.*?)```/s)[1];

test.for([
  [true, example],
  [true, "# Nothing yet"],
  [true, "dryRun: true\nproveAll: No\ntest: true\nbuild:\nsuite:\nbudget:"],
  [true, "dryRun: 1\nmaxPatchKb: '100'\nbudget: { perCase: 2.50, perDay: }"],
  [true, "toolchain: { node: 22, python: 3.10 }\nenv: { CI: true, PORT: 80, EMPTY: }"],
  [true, "protectedPaths: vendor\nareas: { 2024: [2024], docs: docs/** }\nlabels: { fix: 1 }"],
  [false, "dryrun: true"],
  [false, "dryRun: maybe"],
  [false, "budget: { perCase: $5 }"],
  [false, "budget: { perCase: -1 }"],
  [false, "suite: some"],
  [false, "env: { 1A: b }"],
  [false, "env: [A]"],
  [false, "test: [a, b]"],
  [false, "signOff: 5"],
  [false, "preview: { check: Vercel }"],
])("an editor and Docket agree (%#)", ([isValid, text]) => {
  expect({ editor: validate(parse(text)), docket: !settingsInForce(text).error }).toEqual({
    editor: isValid,
    docket: isValid,
  });
});
