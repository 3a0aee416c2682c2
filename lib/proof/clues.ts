/** What the text of a change shows and a runner's report does not. */
import { posix } from "node:path";
import type { Change } from "./changes.ts";

export type Clues = {
  /** Test files with a new `only`. */
  focused: string[];
  /** New expected-failure markers, with the title that follows each. Some runners report these as passes. */
  expectedToFail: { file: string; title: string }[];
  /** Test files that read a changed source file, or a changed function, as text. */
  readSource: string[];
  /** Names that the fix defines or exports and that the new tests use. */
  newNames: string[];
  /** Whether the new tests make claims about types. */
  assertTypes: boolean;
};

const only = /\.only\b|\bonly\s*:\s*true|\b(fit|fdescribe)\s*\(/;
const expectedFailure = /\.(?:fails|failing)\b(?:\(\s*(["'`])(.*?)\1)?|\b(?:fails|expectFailure)\s*:\s*true/g;
const typeAssertion =
  /\b(expectTypeOf|assertType|expect(Not)?(Type|Assignable)|expectError)\b|@ts-expect-error|\b(Expect|Equals?|IsEqual)<|\b_ as\b/;

export function findClues(tests: Change[], source: Change[]): Clues {
  const addedText = tests.flatMap((test) => test.added).join("\n");
  const used = new Set(addedText.match(/[\w$]+/g));
  return {
    focused: tests.filter(({ added }) => added.some((line) => only.test(line))).map(({ path }) => path),
    expectedToFail: tests.flatMap(newExpectedFailures),
    readSource: tests
      .filter((test) => source.some((file) => readsAsText(test, file)))
      .map(({ path }) => path),
    newNames: [...new Set(source.flatMap(newNamesOf))].filter((name) => used.has(name)),
    assertTypes: typeAssertion.test(addedText),
  };
}

function newExpectedFailures({ path, before, after }: Change): Clues["expectedToFail"] {
  const titlesIn = (text = "") => [...text.matchAll(expectedFailure)].map((match) => match[2] ?? "");
  const old = Map.groupBy(titlesIn(before?.text), (title) => title);
  return titlesIn(after?.text)
    .filter((title) => old.get(title)?.pop() === undefined)
    .map((title) => ({ file: path, title }));
}

const reader =
  /\b(readFile\w*|createReadStream|existsSync|statSync|open|read_text|read_bytes|ReadFile|Bun\.file)\s*\(|\?raw\b|["'`](grep|cat|git)\b/;

function readsAsText(test: Change, source: Change): boolean {
  const reading = test.added.filter((line) => reader.test(line));
  const namesFile = (line: string) =>
    (line.replace(/\b(require\(|import\(|from )["'][^"'?]*["']/g, "").match(/[\w@./-]+/g) ?? []).some(
      (word) => {
        const path = word.replace(/^[./]+/, "");
        const isResolved = line.includes("resolve(") && word.startsWith(".") && path !== "";
        const endings = isResolved ? ["", posix.extname(source.path)] : path.includes(".") ? [""] : [];
        return endings.some((ending) => `/${source.path}`.endsWith(`/${path}${ending}`));
      },
    );
  const isRead = (line: string, index: number) => {
    const variable = /([\w$]+)\s*:?=[^=]/.exec(line)?.[1];
    const isArgument = /\($/.test(test.added[index - 1] ?? "") && reader.test(test.added[index - 1] ?? "");
    return (
      reader.test(line) ||
      isArgument ||
      reading.some((other) => other.match(/[\w$]+/g)?.some((word) => word === variable))
    );
  };
  if (test.added.some((line, index) => namesFile(line) && isRead(line, index))) return true;

  const functions = matchesOf(
    /\b(?:function\*?|class|def)\s+([\w$]+)|([\w$]+)\s*=\s*(?:async\s*)?(?:function\b|\([^()]*\)\s*=>)/g,
    source.after?.text,
  );
  const stringified = matchesOf(
    /([\w$]+)\.toString\(\)|\b(?:String|getsource|toString\.call)\((?:[\w$]+\.)*([\w$]+)\)/g,
    test.added.join("\n"),
  );
  return stringified.some((name) => functions.includes(name));
}

const matchesOf = (pattern: RegExp, text = "") =>
  [...text.matchAll(pattern)].flatMap((match) => match.slice(1).filter((group) => group !== undefined));

const exported =
  /\bexports\.([\w$]+)\s*=|\bexport\s+(?:declare\s+|async\s+)*(?:const|let|var|function\*?|class|enum|type|interface)\s+([\w$]+)|\b(?:exports\s*=|export(?:\s+default|\s+type)?)\s*\{([^}]*)\}|^(?:def|class|func)\s+(\w+)/gm;
const member =
  /\.([\w$]+)\s*=\s*(?:async\s*)?(?:function\b|\([^()]*\)\s*=>)|^\s*(?:(?:static|async|public|def)\s+)*([\w$]+)\s*(?:<[^>]*>)?\([^()]*\)[^;(){}\n]*[{:]$/gm;

function newNamesOf({ before, after }: Change): string[] {
  const namesIn = (text?: string) =>
    [...matchesOf(exported, text), ...matchesOf(member, text)].flatMap(
      (found) => found.match(/[\w$]+/g) ?? [],
    );
  const old = new Set([
    ...namesIn(before?.text),
    "if",
    "for",
    "while",
    "switch",
    "catch",
    "function",
    "as",
    "type",
  ]);
  return namesIn(after?.text).filter((name) => !old.has(name));
}
