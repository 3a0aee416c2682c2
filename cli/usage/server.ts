import { type Command, Option } from "commander";
import { port } from "./values.ts";

const portOption = () =>
  new Option("--port <number>", "0 takes a free one").env("PORT").default(3000).argParser(port);

export function addServerCommands(docket: Command): void {
  docket
    .command("demo")
    .description("Run Docket on sample reports, with stand-ins for GitHub and the model")
    .addOption(portOption())
    .action(async (options) => (await import("../demo.ts")).demo(options));

  docket
    .command("start")
    .description("Run Docket for a GitHub App")
    .addOption(portOption())
    .option("--host <address>", "the address to listen on", "0.0.0.0")
    .action(async (options) => (await import("../start.ts")).start(options));
}
