/** `docket.env` in the data folder, where set-up keeps what it learns. The environment outranks it. */
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseEnv } from "node:util";
import { bundledPath } from "#lib/config/bundled.ts";
import { type Env, readEnv } from "#lib/config/env.ts";
import { decode } from "#lib/config/records.ts";

export type Variables = Record<string, string | undefined>;

export const variablesFile = (env: Env) => join(env.DOCKET_DATA_DIR, "docket.env");

/** No line of a PEM key has an underscore. */
const withoutEquals = /^\s*(?:export\s+)?([A-Z0-9]+_[A-Z0-9_]+)(?:\s*:|\s+[^\s=])/;

/** Node's parser passes over what it cannot read, and a lost `DOCKET_DRY_RUN` would let Docket write. */
export function readVariables(file: string): Variables {
  if (!existsSync(file)) return {};
  const lines = decode(readFileSync(file), file).split(/\r\n?|\n/);
  for (const [at, line] of lines.entries()) {
    const name = line.match(withoutEquals)?.[1];
    if (name) throw new Error(`${file}, line ${at + 1}: write it as ${name}=value.`);
  }
  return parseEnv(lines.join("\n"));
}

/** The format has no escapes, so no value may hold a double quote or a backslash. */
export const formatVariables = (variables: Variables) =>
  Object.entries(variables)
    .map(([name, value]) => `${name}="${value}"\n`)
    .join("");

export function addVariables(file: string, variables: Variables): void {
  const draft = `${file}.draft`;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  rmSync(draft, { force: true });
  writeFileSync(draft, formatVariables({ ...readVariables(file), ...variables }), {
    mode: 0o600,
    flush: true,
  });
  renameSync(draft, file);
}

/** Next.js would read the `.env` beside Docket too, but only after the database and the jobs have started. */
export function loadVariables(): void {
  fillEnvironment(bundledPath(".env"));
  fillEnvironment(variablesFile(readEnv()));
}

function fillEnvironment(file: string): void {
  for (const [name, value] of Object.entries(readVariables(file))) process.env[name] ||= value;
}
