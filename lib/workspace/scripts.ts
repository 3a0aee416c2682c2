/** The scripts of a package.json. */
import { quote } from "./shell.ts";

const onlyForPeople =
  /husky|lefthook|git-hooks|hooksPath|opencollective|playwright|not-in-publish|^(echo|exit|true|$)/;

export const partsOf = (script = "") => script.split(/&&|;/).map((part) => part.trim());

/** Whether a script does anything that a test could depend on. */
export const doesWork = (script?: string) => !partsOf(script).every((part) => onlyForPeople.test(part));

export const inFolder = (folder: string, command: string) =>
  folder === "." ? command : `(cd ${quote(folder)} && ${command})`;
