/**
 * A fix may need an old test adjusted: a larger size budget, another argument, one more line of set-up.
 * Such a test passes with or without the fix, as one that was gutted does. Only its text tells them apart.
 */
import type { Change } from "./changes.ts";
import { clipped, testStart } from "./text.ts";

const literal = /(["'`])(?:\\.|(?!\1)[^\\\n])*\1|\b\d[\w.]*/g;
const comment = /\/\*[\s\S]{0,4000}?\*\/|(?<!\S)(\/\/|# ).*/g;
/** What could keep a check from running, or from seeing the real code. */
const evasion =
  /^(return|throw|try|catch|except|if|while|for|not|or|and|skip\w*|todo|pass|exit|function|lambda|=>|\|\||&&|[?!=/]|.*(mock|stub|spy|patch).*)$/i;

/** A line's words and signs, with every string and number alike. */
const shapeOf = (line: string): string[] =>
  line.replace(literal, "0").match(/[\w$]+|=>|[=!]=+|\|\||&&|[^\s,;]/g) ?? [];

/** Each test's lines of code, by its title. A title that occurs twice has none. */
function testsIn(text = ""): Map<string, string[]> {
  const tests = new Map<string, string[]>();
  let open: string[] = [];
  for (const line of clipped(text).replace(comment, "").split("\n")) {
    const [, , quoted, named] =
      (testStart.test(line) && /(["'`])(.*?)\1|(?:def|func) (\w+)/.exec(line)) || [];
    const title = quoted ?? named;
    if (title) {
      open = [];
      tests.set(title, tests.has(title) ? [] : open);
    }
    if (/[\w/"'`]/.test(line)) open.push(line.trim());
  }
  return tests;
}

/** What `whole` has beside `part`, if it has all of it in order. */
function beside(part: string[], whole: string[], matches: (old: string, next: string) => boolean) {
  const extra: string[] = [];
  let found = 0;
  for (const item of whole) {
    const next = part[found];
    if (next !== undefined && matches(next, item)) found++;
    else extra.push(item);
  }
  return found === part.length ? extra : undefined;
}

function extendsLine(old: string, next: string): boolean {
  const words = shapeOf(old);
  // A name that the line had already could make a check compare a value with itself.
  const isRepeated = (word: string) => /^[a-z_$]/i.test(word) && words.includes(word);
  const extra = beside(words, shapeOf(next), Object.is);
  return extra !== undefined && !extra.some((word) => evasion.test(word) || isRepeated(word));
}

/** The titles of the edited tests that keep every line, apart from its values, and gain no way round one. */
export function adjustedIn({ before, after }: Change): string[] {
  const now = testsIn(after?.text);
  return [...testsIn(before?.text)].flatMap(([title, old]) => {
    const next = now.get(title) ?? [];
    const extra = old.length > 0 && old.join("\n") !== next.join("\n") && beside(old, next, extendsLine);
    return extra && !extra.flatMap(shapeOf).some((word) => evasion.test(word)) ? [title] : [];
  });
}
