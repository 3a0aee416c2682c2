/** `usage/` describes the commands. Each command's code is in its own file, loaded when it runs. */
import { dirname } from "node:path";
import { Command, CommanderError } from "commander";
import { addAuthorCommands } from "./usage/author.ts";
import { addCaseCommands } from "./usage/cases.ts";
import { addProofCommands } from "./usage/proof.ts";
import { addScreenCommand } from "./usage/screen.ts";
import { addServerCommands } from "./usage/server.ts";
import { addTriageCommand } from "./usage/triage.ts";

// Prompts, migrations and the web app are found from here, in a checkout and in the package alike.
process.env.DOCKET_ROOT = dirname(import.meta.dirname);

const docket = new Command("docket")
  .description("Takes a bug report to a pull request, with proof.")
  .exitOverride();

addServerCommands(docket);
addCaseCommands(docket);
addProofCommands(docket);
addAuthorCommands(docket);
addTriageCommand(docket);
addScreenCommand(docket);

try {
  await docket.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : 2);
  console.error(`docket: ${error instanceof Error ? error.message : error}`);
  process.exit(2);
}
