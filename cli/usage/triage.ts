import { type Command, Option } from "commander";

export function addTriageCommand(docket: Command): void {
  docket
    .command("triage")
    .description("Guess each issue's kind and areas and find its duplicates, from the repository's history")
    .option("--history <file>", "past issues with their labels, as gh prints them, or - for standard input")
    .option("--issues <file>", "the issues to triage, in the same form")
    .addOption(new Option("--issue <issue>", "a live issue, as owner/repo#N").conflicts("issues"))
    .option("--apply", "label the live issue, and name its duplicate in a comment")
    .option("--json", "print a line of JSON for each issue")
    .action(async (options) => (await import("../triage.ts")).triage(options));
}
