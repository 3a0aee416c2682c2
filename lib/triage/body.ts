/**
 * Sorts the lines of an issue's body by what they are. It goes line by line, because reporters paste logs
 * outside fences and leave fences open, which a Markdown parser would take at its word.
 */
import { tidy } from "./words.ts";

export type Line = { role: "heading" | "checkbox" | "prose" | "code" | "error" | "frame"; text: string };

const longestBody = 20_000;
const longestLine = 1500;

const fence = /^(?:```|~~~)+`*[\w+-]*|```+|\{(?:code(?::[^}]*)?|noformat)\}/;
const heading = /^#{1,6}\s|^\*\*[^*]+\*\*:?$|^h[1-6]\.\s/;
const checkbox = /^[-*+] \[[ xX]?\]/;
const frame = /^at \S+ ?\(|^at .*:\d+|^File ".*", line \d|^#\d+\s+(0x|\S+ ?\()|^\S+\.\w{1,4}:\d+( \+0x\w+)?$/;
const error =
  /\w(Error|Exception)(:|$)|(^|\W)(error|ERROR|fatal|FATAL|panic)( ?:|\])|^Traceback|Segmentation fault/;

export function linesOf(body: string): Line[] {
  const lines: Line[] = [];
  let fenced = false;
  const visible = tidy(body.slice(0, longestBody)).replace(/<!--.*?-->/gs, "");
  for (const whole of visible.split(/\r\n?|\n/)) {
    const pieces = whole.trim().slice(0, longestLine).split(fence);
    if (pieces.length % 2 === 0) fenced = !fenced;
    const text = pieces.join(" ").trim();
    if (text) lines.push({ role: roleOf(text, fenced), text });
  }
  return lines;
}

function roleOf(text: string, fenced: boolean): Line["role"] {
  if (frame.test(text)) return "frame";
  if (error.test(text)) return "error";
  if (fenced) return "code";
  if (heading.test(text)) return "heading";
  return checkbox.test(text) ? "checkbox" : "prose";
}

export const textOf = (lines: Line[], ...roles: Line["role"][]) =>
  lines.flatMap(({ role, text }) => (roles.includes(role) ? text : [])).join("\n");
