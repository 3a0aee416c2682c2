import type { Command } from "commander";

export function addScreenCommand(docket: Command): void {
  docket
    .command("screen")
    .description("Look for prompt injection, leaked secrets and malicious changes in a patch or a text")
    .option("--patch <file>", "a git diff, or - for standard input")
    .option("--text <file>", "text that is about to be posted, or - for standard input")
    .option("--json", "print the result as JSON")
    .action(async (options) => {
      process.exitCode = await (await import("../screen.ts")).screenFiles(options);
    });
}
