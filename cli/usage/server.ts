import { type Command, Option } from "commander";
import { port } from "./values.ts";

const portOption = () =>
  new Option("--port <number>", "0 takes a free one").env("PORT").default(3000).argParser(port);

export function addServerCommands(docket: Command): void {
  /** Such a command has the variables that set-up saved, before any of its code loads. */
  const operatorCommand = (name: string) =>
    docket
      .command(name)
      .hook("preAction", async () => (await import("#lib/setup/variables-file.ts")).loadVariables());

  docket
    .command("demo")
    .description("Run Docket on sample reports, with stand-ins for GitHub and the model")
    .addOption(portOption())
    .action(async (options) => (await import("../demo.ts")).demo(options));

  operatorCommand("start")
    .description("Run Docket for a GitHub App, or print a link that sets one up")
    .addOption(portOption())
    .option("--host <address>", "the address to listen on", "0.0.0.0")
    .action(async (options) => (await import("../start.ts")).start(options));

  operatorCommand("doctor")
    .description("Check the database, jobs, App, sandbox, models and connectors")
    .option("--live", "also run the whole sandbox contract")
    .option("--json", "print the checks as JSON")
    .action(async (options) => {
      process.exitCode = await (await import("../doctor.ts")).doctor(options);
    });

  operatorCommand("backup")
    .description("Save the database to a file, whether Docket is running or not")
    .argument("<file>", "a new file, such as docket-2027-01-31.gz")
    .action(async (file) => (await import("../data.ts")).backup(file));

  operatorCommand("restore")
    .description("Fill an empty database from a backup")
    .argument("<file>")
    .action(async (file) => (await import("../data.ts")).restore(file));

  operatorCommand("move")
    .description("Copy the embedded database to the Postgres server at DATABASE_URL")
    .action(async () => (await import("../data.ts")).move());

  operatorCommand("forget")
    .description("Delete all that Docket holds of a repository")
    .argument("<repository>", "owner/name")
    .option("--yes", "delete it, and not only say what would go")
    .action(async (repository, options) => (await import("../data.ts")).forget(repository, options));

  docket
    .command("settings")
    .description("Check a repository's .github/docket.yml, and print the settings in force")
    .argument("[path]", "the file, a checkout, or - for standard input", ".")
    .option("--json", "print them as JSON")
    .option("--schema", "print the file's JSON Schema instead")
    .action(async (path, options) => {
      process.exitCode = (await import("../settings.ts")).showSettings(path, options);
    });
}
