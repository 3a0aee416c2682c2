import { type Command, Option } from "commander";
import { repoOption, withWorkspaceOptions } from "./options.ts";
import { usd, wholeNumber } from "./values.ts";

export function addAuthorCommands(docket: Command): void {
  const authorCommand = (name: string) =>
    withWorkspaceOptions(docket.command(name))
      .option("--budget <dollars>", "the most that one case may spend", usd)
      .option("--test <cmd>", "run tests with this command")
      .option("--json", "print the result as JSON");

  authorCommand("run")
    .description("Take one report to a proven patch, without the server")
    .requiredOption("--issue <issue>", "a Markdown or JSON file, - for standard input, or owner/repo#N")
    .option("--number <n>", "which issue, in a file of several", wholeNumber)
    .option("--repo <dir>", "a git checkout, which is only read; by default this folder, or a live issue's")
    .addOption(
      new Option("--until <stage>", "where to stop").choices(["triage", "reproduce", "fix"]).default("fix"),
    )
    .option("--apply", "comment on a live issue and open the pull request, in the repository named")
    .action(async (options) => {
      process.exitCode = await (await import("../run.ts")).run(options);
    });

  authorCommand("eval")
    .description("Measure the configured model on a repository's own past fixes")
    .addOption(repoOption())
    .addOption(
      new Option("--cases <file>", "commits with their reports, as JSON").conflicts(["issues", "last"]),
    )
    .option("--issues <file>", "past issues, as gh prints them; takes the commits that name one")
    .option("--last <n>", "how many fixes to take from the history", wholeNumber, 10)
    .option("--list", "show the cases and the most that they can cost, and run nothing")
    .action(async (options) => {
      process.exitCode = await (await import("../eval.ts")).evaluateAuthor(options);
    });
}
