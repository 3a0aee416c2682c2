/** What the classifier sees of a report: never its date, its number or any other digit. */
import { crc32 } from "node:zlib";
import { type Line, linesOf, textOf } from "./body.ts";
import { type Boilerplate, ownLines } from "./boilerplate.ts";
import { cueScores, cuesIn } from "./cues.ts";
import type { Report } from "./issue.ts";
import { idOf, plainText, wordsOf } from "./words.ts";

/** Each group is scaled to its weight on its own, so that a long body cannot drown the title. */
type Group = { weight: number; features: number[] };

export type Reading = { groups: Group[]; cues: number[]; prior: number[] };

export function read({ title: wholeTitle, body }: Report, boilerplate: Boilerplate): Reading {
  const title = wholeTitle.slice(0, 300);
  const lines = linesOf(body);
  const prose = textOf(ownLines(lines, boilerplate), "prose").slice(0, 3000);
  const words = wordsOf(prose);
  const cues = cuesIn(title, prose);
  return {
    groups: [
      group("title", 0.7, withPairs(wordsOf(title))),
      group("letters", 0.7, letterRuns(title)),
      // With the template and its hidden comments: which one the reporter chose says much.
      group("body", 1, withPairs(wordsOf(body.slice(0, 3000)))),
      group("prose", 1, withPairs(words)),
      group("opening", 0.5, withPairs(words.slice(0, 40))),
      group("code", 0.5, wordsOf(textOf(lines, "code", "error", "frame").slice(0, 3000))),
      group("answer", 1, answersIn(lines)),
      group("shape", 0.4, shapeOf(title, prose, lines)),
    ],
    cues: cues.map(({ name }) => idOf(`cue:${name}`)),
    prior: cueScores(cues),
  };
}

function group(name: string, weight: number, features: string[]): Group {
  const seed = crc32(name);
  return { weight, features: [...new Set(features.map((feature) => idOf(feature, seed)))] };
}

const withPairs = (words: string[]) => [
  ...words,
  ...words.map((word, at) => `${words[at - 1] ?? "^"} ${word}`),
];

function letterRuns(title: string): string[] {
  const text = ` ${plainText(title).replace(/\p{N}+/gu, "")} `;
  return [3, 4, 5].flatMap((size) =>
    Array.from({ length: text.length - size + 1 }, (_, at) => text.slice(at, at + size)),
  );
}

/** Each heading with the start of what stands under it, as in a form's "Issue type: Support". */
function answersIn(lines: Line[]): string[] {
  const start = (text: string, words: number) => wordsOf(text).slice(0, words).join(" ");
  return lines.flatMap(({ role, text }, at) => {
    const next = lines[at + 1];
    return role === "heading" && next?.role !== "heading"
      ? `${start(text, 8)}>${start(next?.text ?? "", 2)}`
      : [];
  });
}

const marks = Object.entries({
  image: /!\[|<img/,
  reference: /#\d|\/(pull|issues)\/\d/,
  source: /\/blob\//,
  link: /https?:/,
  inlineCode: /`[^`\n]+`/,
  hastyI: / i /,
  I: /\bI\b/,
  we: /\b[Ww]e\b/,
  mention: /(^|\s)@\w/,
  otherScript: /[^\p{sc=Latin}\P{L}]/u,
});

function shapeOf(title: string, prose: string, lines: Line[]): string[] {
  const magnitude = (count: number) => Math.round(Math.log2(1 + count));
  return [
    ...lines.map(({ role }) => role),
    ...marks.flatMap(([name, pattern]) => (pattern.test(prose) ? name : [])),
    `prose ${magnitude(prose.length / 50)}`,
    `title ${magnitude(title.length / 8)}`,
    `questions ${magnitude(prose.split("?").length - 1)}`,
    `lower-case title ${/^\p{Ll}/u.test(title)}`,
    `code in title ${title.includes("`")}`,
  ];
}
