import { type Command, Option } from "commander";

const commands = () => import("../cases/commands.ts");
const aCase = ["<case>", "its id, owner/name#12, or the address of its issue or its page"] as const;

export function addCaseCommands(docket: Command): void {
  const cases = docket
    .command("cases")
    .description("List, show, start, follow, approve and cancel the cases of a running Docket")
    .addHelpText("afterAll", "\nSet DOCKET_TOKEN to a token from the console's Tokens page.");
  const command = (name: string, description: string) =>
    cases
      .command(name)
      .description(description)
      .addOption(
        new Option("--url <address>", "Docket's address").env("DOCKET_URL").default("http://localhost:3000"),
      )
      .option("--json", "print JSON");

  command("list", "List your cases, with those that need you first")
    .option("--repo <owner/name>", "only this repository")
    .option("--group <group>", "only needs-maintainer, ready-for-review, working, waiting or done")
    .option("--search <words>", "only titles with these words, or this number")
    .option("--page <number>", "a later 500 of each group")
    .action(async (options) => (await commands()).list(options));

  command("show", "Show a case: its report, what it waits for, its proof and its cost")
    .argument(...aCase)
    .action(async (name, options) => (await commands()).show(name, options));

  command("start", "Approve work on an open issue, even one that Docket has not seen")
    .argument("<issue>", "owner/name#12, or its address")
    .addOption(new Option("--goal <goal>", "how far to go").choices(["fix", "reproduce"]).default("fix"))
    .option("--follow", "go on to follow it")
    .action(async (name, options) => (await commands()).start(name, options));

  command("follow", "Print a case's events and transcript as they come, until it ends or needs a person")
    .argument(...aCase)
    .option("--until-done", "keep following while it waits for a person")
    .action(async (name, options) => (await commands()).follow(name, options));

  command("approve", "Approve a case that waits, or retry one that has stopped")
    .argument(...aCase)
    .option("--report-hash <hash>", "only if the report is still the one that `show` printed")
    .action(async (name, options) => (await commands()).approve(name, options));

  command("cancel", "End a case at once")
    .argument(...aCase)
    .action(async (name, options) => (await commands()).cancel(name, options));
}
