/** The usage of every command. Each command's code is in its own file, loaded when it runs. */
import { dirname } from "node:path";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { verdictKinds } from "#lib/proof/types.ts";

// Prompts, migrations and the web app are found from here, in a checkout and in the package alike.
process.env.DOCKET_ROOT = dirname(import.meta.dirname);

const docket = new Command("docket")
  .description("Takes a bug report to a pull request, with proof.")
  .exitOverride();

function addVariable(setting: string, env: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ""] = /^([A-Za-z_]\w*)=(.*)$/s.exec(setting) ?? [];
  if (!name) throw new InvalidArgumentError("Write it as NAME=value.");
  return { ...env, [name]: value };
}

function seconds(text: string): number {
  if (!(Number(text) > 0 && Number(text) <= 86_400))
    throw new InvalidArgumentError("Give seconds, up to a day.");
  return Number(text);
}

function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError("Give a port, up to 65535.");
  return Number(text);
}

const portOption = () =>
  new Option("--port <number>", "0 takes a free one").env("PORT").default(3000).argParser(port);

docket
  .command("demo")
  .description("Run Docket on sample reports, with stand-ins for GitHub and the model")
  .addOption(portOption())
  .action(async (options) => (await import("./demo.ts")).demo(options));

docket
  .command("start")
  .description("Run Docket for a GitHub App")
  .addOption(portOption())
  .option("--host <address>", "the address to listen on", "0.0.0.0")
  .action(async (options) => (await import("./start.ts")).start(options));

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
    process.exitCode = await (await import("./prove.ts")).prove(options);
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
    process.exitCode = await (await import("./bisect.ts")).bisect(options);
  });

function wholeNumber(text: string): number {
  if (!/^#?[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text.replace("#", ""));
}

function usd(text: string): number {
  const amount = Number(text.replace(/^\$/, ""));
  if (!(amount > 0 && amount <= 100_000)) throw new InvalidArgumentError("Give dollars, such as 2.50.");
  return amount;
}

const authorCommand = (name: string) =>
  docket
    .command(name)
    .option("--budget <dollars>", "the most that one case may spend", usd)
    .option("--install <cmd>", "install dependencies with this command")
    .option("--build <cmd>", "build with this command")
    .option("--test <cmd>", "run tests with this command")
    .option("--env <K=V>", "set a variable in every run; may be repeated", addVariable)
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
    process.exitCode = await (await import("./run.ts")).run(options);
  });

authorCommand("eval")
  .description("Measure the configured model on a repository's own past fixes")
  .option("--repo <dir>", "a git checkout, which is only read", ".")
  .addOption(
    new Option("--cases <file>", "commits with their reports, as JSON").conflicts(["issues", "last"]),
  )
  .option("--issues <file>", "past issues, as gh prints them; takes the commits that name one")
  .option("--last <n>", "how many fixes to take from the history", wholeNumber, 10)
  .option("--list", "show the cases and the most that they can cost, and run nothing")
  .action(async (options) => {
    process.exitCode = await (await import("./eval.ts")).evaluateAuthor(options);
  });

docket
  .command("triage")
  .description("Guess each issue's kind and find its duplicates, from the repository's history")
  .option("--history <file>", "past issues with their labels, as gh prints them, or - for standard input")
  .requiredOption("--issues <file>", "the issues to triage, in the same form")
  .option("--json", "print a line of JSON for each issue")
  .action(async (options) => (await import("./triage.ts")).triageFiles(options));

docket
  .command("screen")
  .description("Look for prompt injection, leaked secrets and malicious changes in a patch or a text")
  .option("--patch <file>", "a git diff, or - for standard input")
  .option("--text <file>", "text that is about to be posted, or - for standard input")
  .option("--json", "print the result as JSON")
  .action(async (options) => {
    process.exitCode = await (await import("./screen.ts")).screenFiles(options);
  });

try {
  await docket.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : 2);
  console.error(`docket: ${error instanceof Error ? error.message : error}`);
  process.exit(2);
}
