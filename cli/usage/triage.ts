import type { Command } from "commander";

export function addTriageCommand(docket: Command): void {
  docket
    .command("triage")
    .description("Guess each issue's kind and find its duplicates, from the repository's history")
    .option("--history <file>", "past issues with their labels, as gh prints them, or - for standard input")
    .requiredOption("--issues <file>", "the issues to triage, in the same form")
    .option("--json", "print a line of JSON for each issue")
    .action(async (options) => (await import("../triage.ts")).triageFiles(options));
}
