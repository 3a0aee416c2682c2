import { home, type RegistryKind } from "#lib/sandbox/sandbox.ts";

/** Where package managers and toolchains are installed: outside the work tree, inside the snapshot. */
export const tools = `${home}/.tools`;

/** How one language's dependencies are installed. Its scripts may call `note "text"`. */
export type Recipe = {
  tool: "node" | "python" | "go";
  /** Missing when there is nothing to download. */
  registry?: RegistryKind;
  /** Gets the tools. It runs before the project's own install command too. */
  prepare: string;
  install: string;
  /** Whether what the install leaves in the work tree can be deleted, because the build makes it again. */
  rebuilds: boolean;
  /** Everything, beside the scripts, that the installed environment depends on. */
  inputs: unknown;
  /** The files and folders that `inputs` stands for. */
  covered: string[];
  /** Set for the install and for every later command. */
  env: Record<string, string>;
  path: string[];
};
