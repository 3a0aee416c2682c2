/**
 * A model's Markdown, made harmless. Paragraphs, lists and code survive. Anything that GitHub would act
 * on or load (mentions, issue references, links, images, HTML) is shown as code or as plain text.
 */
import type { BlockContent, Nodes, PhrasingContent, RootContent } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { toString as textOf } from "mdast-util-to-string";
import { code, cut, list, paragraph } from "./markdown.ts";

const isActive = (word: string) => /@|#\d|\bgh-\d|:\/\/|\bwww\.|\$.*\\/i.test(word);

export function prose(text: string): BlockContent[] {
  const blocks = fromMarkdown(cut(text, 4000)).children.flatMap(toBlocks);
  return blocks.map((block) => ({ ...block, data: { isUntrusted: true } }));
}

/** The same, kept to one line. */
export function line(text: string): BlockContent {
  const children = toPhrasing(fromMarkdown(cut(text, 400).replace(/\s+/g, " ")));
  return { type: "paragraph", children, data: { isUntrusted: true } };
}

/** For titles and commit messages, where there is no Markdown to hide behind. */
export function plainText(text: string): string {
  return text
    .replace(/\p{Cc}/gu, (character) => (character === "\n" ? character : " "))
    .replace(/(@)(?=\w)|(#|\bgh-|\/(?:issues|pull)\/)(?=\d)/gi, "$1$2 ")
    .replace(/\[(?=skip |no ci|ci skip|actions skip)/gi, "[ ")
    .replace(/^([\w-]+-by|skip-checks):/gim, "$1 -")
    .trim();
}

function toBlocks(node: RootContent): BlockContent[] {
  if (node.type === "code") return [{ type: "code", value: node.value }];
  if (node.type === "blockquote") return node.children.flatMap(toBlocks);
  if (node.type === "list") {
    const items = node.children.map((item) => item.children.flatMap(toBlocks));
    return [{ ...list(items), ordered: node.ordered, spread: true }];
  }
  const children = toPhrasing(node);
  return children.length ? [paragraph(...children)] : [];
}

function toPhrasing(node: Nodes): PhrasingContent[] {
  const words: PhrasingContent[] = [];
  const add = (word: PhrasingContent) => {
    const last = words.at(-1);
    if (last?.type === "text" && word.type === "text") last.value += word.value;
    // Two code spans that touch would be read as one, with other delimiters.
    else if (last?.type === "inlineCode" && word.type === "inlineCode")
      words.push({ type: "text", value: " " }, word);
    else words.push(word);
  };
  let text = "";
  const flush = () => {
    for (const word of text.split(/(\s+)/).filter(Boolean)) {
      add(isActive(word) ? code(word) : { type: "text", value: word.trim() || " " });
    }
    text = "";
  };
  for (const leaf of leavesOf(node)) {
    if (leaf.type === "inlineCode") {
      flush();
      add(code(leaf.value));
    } else text += leaf.type === "break" ? " " : textOf(leaf);
  }
  flush();
  return words;
}

const leavesOf = (node: Nodes): Nodes[] => ("children" in node ? node.children.flatMap(leavesOf) : [node]);
