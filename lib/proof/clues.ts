/** What the text of a change shows and a runner's report does not. */
import { adjustedIn, editedIn } from "./adjusted.ts";
import type { Change } from "./changes.ts";
import type { File } from "./inspect.ts";
import { readsAsText } from "./reads-source.ts";
import { isTypeTest } from "./test-paths.ts";
import { captures, clipped, testStart, wordsOf } from "./text.ts";

/** Lines of a test file, from 1 and inclusive. */
export type Span = { file: string; from: number; to: number };

/** `title` is empty if none follows the marker. */
export type Marker = { file: string; title: string };

export type Clues = {
  /** Whether a test file has a new `only`. */
  addsOnly: boolean;
  /** The tests that gain a `skip`. */
  skipped: Marker[];
  /** Expected-failure markers that only one side has. Some runners report such tests as passes. */
  expectedToFail: Record<"base" | "head", Marker[]>;
  /** The tests that are new, or whose text changes. */
  edited: Marker[];
  /** Edited tests that still make all their checks. */
  adjusted: Marker[];
  /** Whether a test reads a changed source file, or a changed function, as text. */
  readsSource: boolean;
  /** Names that the fix brings in and that the new tests use. */
  newNames: string[];
  /** From each use of an export that the fix adds to the end of the test that uses it. */
  afterNewExports: Span[];
  /** Whether the new tests make claims about types. */
  assertsTypes: boolean;
  /** The test files that define run-time tests and gain no such claim. */
  meantToRun: string[];
};

const only = /\b(test|it|describe|suite|context|serial|concurrent|t|tap|tape)\.only\b|^(fit|fdescribe)\(/;
const title = /(?<quote>["'`])(?<title>(?:\\.|(?!\k<quote>)[^\\\n])*)\k<quote>/.source;
const testCall = /(?:\b(?:test|it|describe|suite)(?:\.(?!each|for)\w+)*|\))\(\s*/.source;
/** The same key anywhere but between a test's title and its body is ordinary data. */
const option = (key: string) =>
  new RegExp(
    String.raw`${testCall}(?:(?:${title})?[^,{}]{0,80},\s*)?\{[^{}]{0,400}?\b(?:${key})["']?\s*:\s*true[^{}]{0,400}\}\s*,`,
    "g",
  );
const onlyOption = [option("only")];
const skip = [new RegExp(String.raw`\.skip\(\s*${title}`, "g")];
const expectedFailure = [
  new RegExp(
    String.raw`(?:[tT]est|\bit|\bserial)(?:\.\w+){0,3}\.(?:fails|failing)(?=[.(])(?:\(\s*${title})?`,
    "g",
  ),
  option("fails|expectFailure"),
];
const typeAssertion =
  /\b(expectTypeOf|assertType|expect(Not)?(Type|Assignable)|expectError)\b|@ts-expect-error|\b(Expect|Equals?|IsEqual)<|\b_ as\b/;
const exported =
  /\bexports\.([\w$]+) ?=|\bexport (?:declare |async )*(?:const|let|var|function\*?|class|enum) ([\w$]+)|\b(?:exports ?=|export(?: default)?) ?\{([^{}]*)\}|^(?:def|class|func) (\w+)/gm;
const method =
  /\.([\w$]+) ?= ?(?:async ?)?(?:function\b|\([^()]*\) ?=>)|^[ \t]*(?:(?:static|async|public|def) )*([\w$]+) ?(?:<[^<>]*>)?\([^()]*\)[^;(){}\n]*[{:]$/gm;
const commentOrMemberUse = /^[ \t]*(?:\/?\*|# ).*|(?<!\S)\/\/.*|(?<!\.)\.[\w$]+(?![\w$]| ?=[^=])/gm;
const prose = /\.(mdx?|txt|rst)$/;
const keywords = [
  "if",
  "for",
  "while",
  "switch",
  "catch",
  "function",
  "as",
  "type",
  "return",
  "const",
  "async",
];

export function findClues(tests: Change[], source: Change[]): Clues {
  const added = tests.flatMap((test) => test.added).map(clipped);
  const used = new Set(added.flatMap(wordsOf));
  const newIn = (pattern: RegExp) => {
    const namesIn = (text?: string) => captures(pattern, text).flatMap(wordsOf);
    // A name that only moved from one file to another is not new.
    const old = new Set([...keywords, ...source.flatMap(({ before }) => namesIn(before?.text))]);
    const names = source.flatMap(({ after }) => namesIn(after?.text));
    return [...new Set(names)].filter((name) => used.has(name) && !old.has(name));
  };
  const newExports = newIn(exported);
  return {
    addsOnly:
      added.some((line) => only.test(line)) ||
      tests.some(({ path, before, after }) => markersOnlyIn(onlyOption, path, after, before).length > 0),
    skipped: tests.flatMap(({ path, before, after }) => markersOnlyIn(skip, path, after, before)),
    expectedToFail: {
      base: tests.flatMap(({ path, before, after }) => markersOnlyIn(expectedFailure, path, before, after)),
      head: tests.flatMap(({ path, before, after }) => markersOnlyIn(expectedFailure, path, after, before)),
    },
    edited: tests.flatMap((test) => editedIn(test).map((title) => ({ file: test.path, title }))),
    adjusted: tests.flatMap((test) => adjustedIn(test).map((title) => ({ file: test.path, title }))),
    readsSource: tests.some((test) => readsAsText(test, source)),
    newNames: [
      ...newExports,
      ...newIn(method),
      ...new Set(source.flatMap(newWordsIn).filter((word) => used.has(word))),
    ],
    afterNewExports: tests.flatMap((test) => spansAfter(newExports, test)),
    assertsTypes: tests.some(assertsTypes),
    meantToRun: tests.filter(isMeantToRun).map(({ path }) => path),
  };
}

const assertsTypes = ({ added }: Change) => added.some((line) => typeAssertion.test(clipped(line)));

function isMeantToRun(test: Change): boolean {
  const lines = clipped(test.after?.text ?? "").split("\n");
  return !isTypeTest(test.path) && !assertsTypes(test) && lines.some((line) => testStart.test(line));
}

/** No pattern knows every way to define a function. A call such as `.map(` defines nothing, though. */
function newWordsIn({ path, before, after }: Change): string[] {
  if (prose.test(path)) return [];
  const wordsIn = (text = "") => new Set(wordsOf(clipped(text).replace(commentOrMemberUse, " ")));
  const old = wordsIn(before?.text);
  return [...wordsIn(after?.text)].filter((word) => !old.has(word));
}

function markersOnlyIn(
  patterns: RegExp[],
  file: string,
  side: File | undefined,
  other: File | undefined,
): Marker[] {
  const titlesIn = (text = "") =>
    patterns.flatMap((pattern) =>
      [...clipped(text).matchAll(pattern)].map(({ groups }) => groups?.title ?? ""),
    );
  const unmatched = Map.groupBy(titlesIn(other?.text), (title) => title);
  return titlesIn(side?.text)
    .filter((title) => unmatched.get(title)?.pop() === undefined)
    .map((title) => ({ file, title }));
}

function spansAfter(names: string[], { path, before, after }: Change): Span[] {
  // A word that the tests already had means something other than the new export.
  const known = new Set(wordsOf(before?.text ?? ""));
  const spans: Span[] = [];
  let open: Span | undefined;
  for (const [index, line] of clipped(after?.text ?? "")
    .split("\n")
    .entries()) {
    if (testStart.test(line)) open = undefined;
    const code = line.replace(/(["'`]).*?\1|\/\/.*/g, "");
    if (!open && wordsOf(code).some((word) => names.includes(word) && !known.has(word))) {
      open = { file: path, from: index + 1, to: index + 1 };
      spans.push(open);
    }
    if (open) open.to = index + 1;
  }
  return spans;
}
