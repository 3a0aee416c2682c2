import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "#testing/docket.ts";
import { readVariables } from "./variables-file.ts";

const key = "-----BEGIN RSA PRIVATE KEY-----\nAB12\n-----END RSA PRIVATE KEY-----";
const text = `DOCKET_DRY_RUN=true\n# AUTH_SECRET: later\nGITHUB_APP_PRIVATE_KEY="${key}"\n`;

function read(directory, content) {
  writeFileSync(join(directory, ".env"), content);
  return readVariables(join(directory, ".env"));
}

test.for([
  ["a byte order mark", `\ufeff${text}`],
  ["UTF-16, as PowerShell writes", Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["lone carriage returns", text.replaceAll("\n", "\r")],
])("a file with %s loses no variable", ([, content], { directory }) => {
  expect(read(directory, content)).toEqual({ DOCKET_DRY_RUN: "true", GITHUB_APP_PRIVATE_KEY: key });
});

test.for(["DOCKET_DRY_RUN: true", "export DOCKET_DRY_RUN true"])("%s is named", (line, { directory }) => {
  expect(() => read(directory, `PORT=1\n${line}`)).toThrow(".env, line 2: write it as DOCKET_DRY_RUN=value.");
});
