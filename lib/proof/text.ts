/** Pattern matching over text that a stranger wrote. */

/** Cuts each line short, so that a minified file cannot make a pattern take quadratic time. */
export const clipped = (text: string) => text.replace(/^(.{400}).+/gm, "$1");

export const wordsOf = (text: string): string[] => text.match(/[\w$]+/g) ?? [];

/** What every group of every match caught. */
export const captures = (pattern: RegExp, text = "") =>
  [...clipped(text).matchAll(pattern)].flatMap((match) =>
    match.slice(1).filter((group) => group !== undefined),
  );

export const testStart = /^\s*((\w+\.)?(test|it|describe)\b[.\w]*\(|def test|func Test)/;

/** A regular expression for a path. Its dots stay as they are, for people to read. */
export const asPattern = (path: string) => path.replace(/[()[\]{}+*?^$|\\]/g, "\\$&");
