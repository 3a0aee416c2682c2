import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { printable } from "#lib/config/printable.ts";
import { settingsInForce, settingsPath } from "#lib/config/settings.ts";
import { settingsJsonSchema } from "#lib/setup/settings-schema.ts";

type Options = { json?: boolean; schema?: boolean };

/** Gives the exit code: 1 for a file that Docket would refuse. */
export function showSettings(place: string, { json, schema }: Options): number {
  if (schema) {
    console.log(JSON.stringify(settingsJsonSchema(), null, 2));
    return 0;
  }
  const { path, source } = readSettings(place);
  const { settings, error } = settingsInForce(source);
  if (error) {
    const problem = error.replace(settingsPath, () => path);
    if (json) console.log(JSON.stringify({ error: problem }));
    else console.error(printable(problem));
    return 1;
  }
  const { project, ...rest } = settings;
  const inForce = { ...project, ...rest };
  console.log(json ? JSON.stringify(inForce, null, 2) : printable(stringify(inForce).trimEnd()));
  return 0;
}

/** Decodes as the server does, so that a file passes here only if it would pass there. */
function readSettings(place: string): { path: string; source: string } {
  if (place === "-") return { path: "standard input", source: readFileSync(0, "utf8") };
  if (!existsSync(place)) throw new Error(`There is no file or folder ${place}.`);
  if (!statSync(place).isDirectory()) return { path: place, source: readFileSync(place, "utf8") };

  const path = join(place, settingsPath);
  if (existsSync(path)) return readSettings(path);
  const misnamed = path.replace(/yml$/, "yaml");
  if (existsSync(misnamed)) throw new Error(`Docket does not read ${misnamed}. Rename it to ${path}.`);
  console.error(`There is no ${path}, so these are the defaults.`);
  return { path, source: "" };
}
