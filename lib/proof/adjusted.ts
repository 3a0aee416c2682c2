/**
 * A fix may need an old test adjusted: a slightly larger size budget, or more set-up.
 * Such a test passes with or without the fix, as one that was gutted does. Only its text tells them apart.
 */
import type { Change } from "./changes.ts";
import { clipped, testStart } from "./text.ts";

const comment = /\/\*[\s\S]{0,4000}?\*\/|(?<!\S)(\/\/|#).*/g;
const assertion = /assert|expect|should|must|\bt\.\w|raises/i;
const upperBound = /^(.*(?:LessThan\w*\(|\.(?:below|most)\(| <=? ))(\d[\d_]*)(\W*)$/;
/** What could keep a check from running, or from seeing the real code. */
const evasion =
  /^(return|throw|try|catch|except|if|while|for|with|break|continue|skip\w*|todo|pass|exit|function|lambda|s(p)?lice|filter|pop|shift|""|''|=>|\|\||&&|[?!=/`]|.*(mock|stub|spy|patch).*)$/i;

const tokensOf = (line: string): string[] =>
  line.match(/(["'`])(?:\\.|(?!\1)[^\\])*\1|[\w$]+|=>|[=!]=+|\|\||&&|[^\s,;]/g) ?? [];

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

/** The titles of the tests that are new, or whose text may have changed. */
export function editedIn({ before, after }: Change): string[] {
  const old = testsIn(before?.text);
  return [...testsIn(after?.text)].flatMap(([title, lines]) =>
    lines.length > 0 && lines.join("\n") === old.get(title)?.join("\n") ? [] : [title],
  );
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

/** Whether two lines differ only in an upper bound, by a tenth at most. */
function raisesBudget(old: string, next: string): boolean {
  const [was, now] = [upperBound.exec(old), upperBound.exec(next)];
  const limit = (found: RegExpExecArray) => Number(found[2]?.replaceAll("_", ""));
  return was !== null && now !== null && was[1] === now[1] && limit(now) <= 1.1 * limit(was);
}

function keepsLine(old: string, next: string): boolean {
  if (assertion.test(old)) return old === next || raisesBudget(old, next);
  return beside(tokensOf(old), tokensOf(next), Object.is)?.every((word) => !evasion.test(word)) ?? false;
}

/** The titles of the edited tests that keep every check and every value, and gain no way round one. */
export function adjustedIn({ before, after }: Change): string[] {
  const now = testsIn(after?.text);
  return [...testsIn(before?.text)].flatMap(([title, old]) => {
    const next = now.get(title) ?? [];
    const extra = old.length > 0 && old.join("\n") !== next.join("\n") && beside(old, next, keepsLine);
    return extra && !extra.flatMap(tokensOf).some((word) => evasion.test(word)) ? [title] : [];
  });
}
