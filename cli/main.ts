/** The usage of every command. Each command's code is in its own file, loaded when it runs. */
import { Command, CommanderError } from "commander";

const docket = new Command("docket")
  .description("Takes a bug report to a pull request, with proof.")
  .exitOverride();

try {
  await docket.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : 2);
  console.error(`docket: ${error instanceof Error ? error.message : error}`);
  process.exit(2);
}
