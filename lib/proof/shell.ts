/** Just enough of the shell to take a test script apart. Words keep their quotes, and so their meaning. */

const token =
  /(?<comment>#[^\n]*)|(?<redirect>\d?[<>]+&?[ \t]*[^\s;&|)]+)|(?<operator>&&|\|\||[;&|\n()])|(?:\$\([^)]*\)|`[^`]*`|"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;&|()<>'"\\])+/gs;

/** The commands of a script, without those that only format output or run after a failure. */
export function splitCommands(script: string): string[][] {
  const commands: string[][] = [];
  let current: string[] | undefined;
  let isSkipped = false;
  for (const { 0: text, groups } of script.replaceAll("\\\n", " ").matchAll(token)) {
    if (groups?.operator) {
      current = undefined;
      isSkipped = text === "|" || text === "||";
    } else if (!groups?.comment && !groups?.redirect && !isSkipped) {
      current ??= [];
      if (current.length === 0) commands.push(current);
      current.push(text);
    }
  }
  return commands;
}

export function unquote(word: string): string {
  return word.replace(
    /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped ?? "",
  );
}

export function quote(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

export const isAssignment = (word: string) => /^[A-Za-z_]\w*=/.test(word);
