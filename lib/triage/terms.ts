/** What the search for duplicates sees of a report. */
import { linesOf, textOf } from "./body.ts";
import { type Boilerplate, ownLines } from "./boilerplate.ts";
import type { Report } from "./issue.ts";
import { idOf, termsOf } from "./words.ts";

export type Terms = { ids: Int32Array; weights: Float32Array };

export function weighTerms({ title, body }: Report, boilerplate: Boilerplate): Terms {
  const lines = ownLines(linesOf(body), boilerplate);
  // Deeper frames are the framework's, and the same in every trace.
  const frames = lines.filter(({ role }) => role === "frame").slice(0, 8);
  const fields: [string, number][] = [
    [title.slice(0, 300), 2],
    [textOf(lines, "prose"), 1],
    [textOf(lines, "error"), 1],
    [textOf(lines, "code"), 0.5],
    [textOf(frames, "frame"), 0.5],
  ];
  const weights = new Map<number, number>();
  for (const [text, weight] of fields) {
    for (const [term, uses] of Map.groupBy(termsOf(text), (term) => term)) {
      const id = idOf(term);
      weights.set(id, (weights.get(id) ?? 0) + weight * (1 + Math.log(uses.length)));
    }
  }
  return { ids: Int32Array.from(weights.keys()), weights: Float32Array.from(weights.values()) };
}
