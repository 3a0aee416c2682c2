/** Options that several commands share. */
import { type Command, Option } from "commander";
import { addVariable } from "./values.ts";

export const repoOption = () => new Option("--repo <dir>", "a git checkout, which is only read").default(".");

export const withWorkspaceOptions = (command: Command) =>
  command
    .option("--install <cmd>", "install dependencies with this command")
    .option("--build <cmd>", "build with this command")
    .option("--env <K=V>", "set a variable in every run; may be repeated", addVariable);
