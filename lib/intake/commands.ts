import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import type { Goal } from "#lib/cases/events.ts";

export type Command =
  | { name: "start"; goal?: Goal; env: Record<string, string> }
  | { name: "stop" }
  | { name: "publish" }
  | { name: "waive" }
  | { name: "budget"; usd: number };

const goals: Goal[] = ["fix", "reproduce", "prove", "bisect"];
const defaultRaiseUsd = 5;
const longestRead = 4000;

const opening = /^[\s,:—–-]*(please\b[\s,]*)?/i;
// "cancel the timer first" is advice to the author, and so an ordinary comment.
const loneVerb = /^\w+( +(please|now|it|this|here|work|working|on|the case))* *([.,;:!\n—–]|$)/i;

/** A command opens its comment with the App's @slug, as plain text: not in a quote, a list or code. */
export function parseCommand(comment: string, slug: string): Command | undefined {
  const mention = `@${slug.toLowerCase()}`;
  const start = comment.slice(0, longestRead);
  if (!start.trimStart().toLowerCase().startsWith(mention)) return;
  const blocks = fromMarkdown(start).children;
  if (blocks[0]?.type !== "paragraph") return;
  const paragraphs = blocks.filter(({ type }) => type === "paragraph");
  const text = paragraphs
    .map(textOf)
    .join("\n")
    .replace(/[^\S\n]/g, " ")
    .trim();
  const [first = ""] = text.split(/\s/, 1);
  if (bare(first).replace(/\[bot\]$/, "") !== mention) return;

  const request = text.slice(first.length).replace(opening, "");
  const words = request.split(/\s+/);
  const [verb, argument = ""] = words.slice(0, 2).map(bare);
  const standsAlone = loneVerb.test(request);
  switch (verb) {
    case "stop":
    case "cancel":
      return standsAlone ? { name: "stop" } : undefined;
    case "publish":
    case "waive":
      return standsAlone ? { name: verb } : undefined;
    case "budget": {
      const usd = dollarsIn(argument) ?? (standsAlone ? defaultRaiseUsd : undefined);
      return usd === undefined ? undefined : { name: "budget", usd };
    }
    default:
      return { name: "start", goal: goals.find((goal) => goal === verb), env: variablesIn(words) };
  }
}

/** As a reader sees it: a line break parts words, and HTML is not shown. */
function textOf(node: Nodes): string {
  if (node.type === "break") return "\n";
  if ("children" in node) return node.children.map(textOf).join("");
  return "value" in node && node.type !== "html" ? node.value : "";
}

const bare = (word: string) => word.toLowerCase().replace(/[.,:;!?]+$/, "");

/** A comma before three digits groups thousands, and before fewer it is the decimal point. "1.000" could be either. */
function dollarsIn(word: string): number | undefined {
  const plain = word.replace(/,(?=\d{3}\b)/, "").replace(",", ".");
  const [, amount] = plain.match(/^\+?\$?(\d{1,6}(\.\d\d?)?)\$?$/) ?? [];
  return amount === undefined ? undefined : Number(amount);
}

function variablesIn(words: string[]): Record<string, string> {
  const pairs = words
    .map((word) => word.match(/^([A-Z][A-Z0-9_]*)=(.*?)[.,]?$/))
    .filter((pair) => pair !== null);
  return Object.fromEntries(pairs.map(([, name, value]) => [name, value]));
}
