/** The scripts of a package.json. */
import { quote } from "./shell.ts";

const onlyForPeople =
  /husky|lefthook|git-hooks|hooksPath|opencollective|playwright|not-in-publish|^(echo|exit|true|$)/;

export const partsOf = (script = "") => script.split(/&&|;/).map((part) => part.trim());

/** Whether a script does anything that a test could depend on. */
export const doesWork = (script?: string) => !partsOf(script).every((part) => onlyForPeople.test(part));

/** A package manager finds the folder's own programs for a script, but not for the parts of one. */
export function inFolder(folder: string, command: string): string {
  const path = /^\w+ run \S+$/.test(command) ? "" : "PATH=$PWD/node_modules/.bin:$PATH && ";
  return folder === "." ? command : `(cd ${quote(folder)} && ${path}${command})`;
}
