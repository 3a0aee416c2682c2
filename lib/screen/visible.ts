import { printable } from "#lib/config/printable.ts";
import { hiddenIn, spellOut } from "./hidden.ts";

/** Outside text for someone who decides on it. What a model would read and a person would not see is spelled out. */
export const visible = (text: string) =>
  printable(text.replaceAll("\u001b", "\\u001b").replaceAll("\u009b", "\\u009b"))
    .split("\n")
    .map((line, place) => (hiddenIn(line, place === 0) ? spellOut(line) : line))
    .join("\n");
