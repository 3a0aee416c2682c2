import { type Command, Option } from "commander";
import { verdictKinds } from "#lib/proof/types.ts";
import { repoOption, withWorkspaceOptions } from "./options.ts";
import { seconds } from "./values.ts";

export function addProofCommands(docket: Command): void {
  withWorkspaceOptions(docket.command("prove"))
    .description("Check that a change's new tests fail without it and pass with it, and that no other breaks")
    .addOption(repoOption())
    .requiredOption("--base <rev>", "the revision that the change is to be merged into")
    .option("--head <rev>", "the revision with the change", "HEAD")
    .option("--test <cmd>", "run tests with this command")
    .addOption(
      new Option("--suite <part>", "how much of the suite to run").choices(["all", "packages", "changed"]),
    )
    .option("--timeout <seconds>", "the longest that one start of the test runner may take", seconds)
    .addOption(new Option("--expect <verdict>", "exit 0 only for this verdict").choices(verdictKinds))
    .option("--json", "print the proof as JSON")
    .action(async (options) => {
      process.exitCode = await (await import("../prove.ts")).prove(options);
    });

  withWorkspaceOptions(docket.command("bisect"))
    .description("Find the commit that brought a bug in")
    .addOption(repoOption())
    .option("--good <rev>", "a revision without the bug; by default one is looked for among the releases")
    .option("--bad <rev>", "a revision with the bug", "HEAD")
    .requiredOption("--run <cmd>", "exits 0 where the bug is absent, and 125 where it cannot tell")
    .option(
      "--add <file>",
      "copy a file into the root of each tree; may be repeated",
      (file: string, files: string[] = []) => [...files, file],
    )
    .option("--timeout <seconds>", "the longest that one run of the command may take", seconds)
    .option("--json", "print the result as JSON")
    .action(async (options) => {
      process.exitCode = await (await import("../bisect.ts")).bisect(options);
    });
}
