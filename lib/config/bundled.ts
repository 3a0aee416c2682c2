import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A path inside Docket's own package. The `docket` command sets the root; a bare server runs in it. */
export function bundledPath(...parts: string[]): string {
  return join(/* turbopackIgnore: true */ process.env.DOCKET_ROOT ?? process.cwd(), ...parts);
}

export function prompt(name: string): string {
  return readFileSync(bundledPath("prompts", `${name}.md`), "utf8").trim();
}
