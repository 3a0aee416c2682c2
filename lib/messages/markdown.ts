/** Comments are built as trees and never as strings, so no text can break out of its place. */
import { stripVTControlCharacters } from "node:util";
import type { BlockContent, List, Nodes, Paragraph, PhrasingContent } from "mdast";
import { gfmToMarkdown } from "mdast-util-gfm";
import { toMarkdown } from "mdast-util-to-markdown";
import { toString as textOf } from "mdast-util-to-string";

declare module "mdast" {
  interface Data {
    /** A model or a project wrote it. */
    isUntrusted?: boolean;
    /** It tells people how to direct Docket. */
    isAdvice?: boolean;
  }
}

export type Inline = PhrasingContent | string;
/** What is falsy is left out. */
export type Blocks = BlockContent | Blocks[] | false | null | undefined | "";
export type Message = { body: string; untrusted: string[] };

const phrasing = (parts: Inline[]): PhrasingContent[] =>
  parts.map((part) => (typeof part === "string" ? { type: "text", value: part } : part));

export const flatten = (blocks: Blocks): BlockContent[] =>
  Array.isArray(blocks) ? blocks.flatMap(flatten) : blocks ? [blocks] : [];

export const cut = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;

export const paragraph = (...parts: Inline[]): Paragraph => ({
  type: "paragraph",
  children: phrasing(parts),
});
export const heading = (text: string): BlockContent => ({
  type: "heading",
  depth: 3,
  children: phrasing([text]),
});
export const strong = (text: string): PhrasingContent => ({ type: "strong", children: phrasing([text]) });
export const link = (url: string, ...parts: Inline[]): PhrasingContent => ({
  type: "link",
  url,
  children: phrasing(parts),
});

export const code = (text: string): PhrasingContent => ({
  type: "inlineCode",
  value: cut(text.replace(/\s+/g, " ").trim(), 300) || "…",
});

/** A name that a project or a model chose, such as a test's. */
export const quoted = (text: string): PhrasingContent => ({
  ...code(stripVTControlCharacters(text)),
  data: { isUntrusted: true },
});

/** Exact to the byte. */
export const codeBlock = (text: string, lang?: "diff" | "sh"): BlockContent => ({
  type: "code",
  lang,
  value: text.replace(/\n$/, ""),
  data: { isUntrusted: true },
});

export const output = (text: string, length = 1500) =>
  codeBlock(cut(stripVTControlCharacters(text).trimEnd(), length));

export const list = (items: Blocks[], checked: boolean[] = []): List => ({
  type: "list",
  spread: false,
  children: items.map((item, index) => ({
    type: "listItem",
    spread: false,
    checked: checked[index],
    children: flatten(item),
  })),
});

export const table = (rows: Inline[][]): BlockContent => ({
  type: "table",
  children: rows.map((row) => ({
    type: "tableRow",
    children: row.map((cell) => ({ type: "tableCell", children: phrasing([cell]) })),
  })),
});

/** `summary` is fixed wording. */
export const folded = (summary: string, ...content: Blocks[]): Blocks => [
  { type: "html", value: `<details><summary>${summary}</summary>` },
  content,
  { type: "html", value: "</details>" },
];

export function render(...blocks: Blocks[]): Message {
  const root = { type: "root" as const, children: flatten(blocks) };
  const options = { extensions: [gfmToMarkdown({ tablePipeAlign: false })], bullet: "-" as const };
  return { body: toMarkdown(root, options), untrusted: untrustedIn(root) };
}

/** As readers will see it, and not as it was written: an escape or an entity could hide it from the screen. */
function untrustedIn(node: Nodes): string[] {
  if (node.data?.isUntrusted) return [shown(node)];
  return "children" in node ? node.children.flatMap(untrustedIn) : [];
}

const shown = (node: Nodes): string =>
  node.type === "list" || node.type === "listItem" ? node.children.map(shown).join("\n") : textOf(node);
