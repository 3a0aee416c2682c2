import { fromMarkdown } from "mdast-util-from-markdown";
import { toString as textOf } from "mdast-util-to-string";
import type { Goal } from "#lib/cases/events.ts";

export type Command =
  | { name: "start"; goal?: Goal; env: Record<string, string> }
  | { name: "stop" }
  | { name: "publish" }
  | { name: "waive" }
  | { name: "budget"; usd: number };

const goals: Goal[] = ["fix", "reproduce", "prove", "bisect"];
const defaultRaiseUsd = 5;

/** A command opens its comment with the App's @slug, as plain text: not in a quote, a list or code. */
export function parseCommand(comment: string, slug: string): Command | undefined {
  if (!comment.toLowerCase().includes(`@${slug.toLowerCase()}`)) return;
  const [block] = fromMarkdown(comment.slice(0, 4000)).children;
  if (block?.type !== "paragraph" || block.children[0]?.type !== "text") return;
  const text = textOf(block).trim();
  const [mention = "", ...words] = text.split(/\s+/);
  if (bare(mention).replace(/\[bot\]$/, "") !== `@${slug.toLowerCase()}`) return;

  const [verb, argument = ""] = words.map(bare).filter((word, index) => index > 0 || word !== "please");
  // "cancel the timer first" is advice to the author, and so an ordinary comment.
  const standsAlone =
    /^\S+ +(please +)?\w+( +(please|now|it|this|here|work|working|on|the case))* *([.,;:!\n—–]|$)/i.test(
      text.replace(/[^\S\n]/g, " "),
    );
  switch (verb) {
    case "stop":
    case "cancel":
      return standsAlone ? { name: "stop" } : undefined;
    case "publish":
    case "waive":
      return standsAlone ? { name: verb } : undefined;
    case "budget":
      return {
        name: "budget",
        usd: Number(argument.match(/^\+?\$?(\d{1,6}(\.\d+)?)$/)?.[1] ?? defaultRaiseUsd),
      };
    default:
      return {
        name: "start",
        goal: goals.find((goal) => goal === verb),
        env: variablesIn(words),
      };
  }
}

const bare = (word: string) => word.toLowerCase().replace(/[.,:;!?]+$/, "");

function variablesIn(words: string[]): Record<string, string> {
  const pairs = words
    .map((word) => word.match(/^([A-Z][A-Z0-9_]*)=(.*?)[.,]?$/))
    .filter((pair) => pair !== null);
  return Object.fromEntries(pairs.map(([, name, value]) => [name, value]));
}
