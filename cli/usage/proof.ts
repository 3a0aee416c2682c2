import { type Command, Option } from "commander";
import { verdictKinds } from "#lib/proof/types.ts";
import { addVariable, seconds } from "./values.ts";

export function addProofCommands(docket: Command): void {
  docket
    .command("prove")
    .description("Check that a change's new tests fail without it and pass with it, and that no other breaks")
    .option("--repo <dir>", "a git checkout, which is only read", ".")
    .requiredOption("--base <rev>", "the revision that the change is to be merged into")
    .option("--head <rev>", "the revision with the change", "HEAD")
    .option("--install <cmd>", "install dependencies with this command")
    .option("--build <cmd>", "build with this command")
    .option("--test <cmd>", "run tests with this command")
    .option("--env <K=V>", "set a variable in every run; may be repeated", addVariable)
    .addOption(
      new Option("--suite <part>", "how much of the suite to run").choices(["all", "packages", "changed"]),
    )
    .option("--timeout <seconds>", "the longest that one start of the test runner may take", seconds)
    .addOption(new Option("--expect <verdict>", "exit 0 only for this verdict").choices(verdictKinds))
    .option("--json", "print the proof as JSON")
    .action(async (options) => {
      process.exitCode = await (await import("../prove.ts")).prove(options);
    });

  docket
    .command("bisect")
    .description("Find the commit that brought a bug in")
    .option("--repo <dir>", "a git checkout, which is only read", ".")
    .option("--good <rev>", "a revision without the bug; by default one is looked for among the releases")
    .option("--bad <rev>", "a revision with the bug", "HEAD")
    .requiredOption("--run <cmd>", "exits 0 where the bug is absent, and 125 where it cannot tell")
    .option(
      "--add <file>",
      "copy a file into the root of each tree; may be repeated",
      (file: string, files: string[] = []) => [...files, file],
    )
    .option("--install <cmd>", "install dependencies with this command")
    .option("--build <cmd>", "build with this command")
    .option("--env <K=V>", "set a variable in every run; may be repeated", addVariable)
    .option("--timeout <seconds>", "the longest that one run of the command may take", seconds)
    .option("--json", "print the result as JSON")
    .action(async (options) => {
      process.exitCode = await (await import("../bisect.ts")).bisect(options);
    });
}
