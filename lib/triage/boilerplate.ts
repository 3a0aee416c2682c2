/** A repository's issue templates, past and present, as the sentences that many of its issues share. */
import { type Line, linesOf } from "./body.ts";
import { mapGently } from "./breathe.ts";
import type { Report } from "./issue.ts";

export type Boilerplate = ReadonlySet<string>;

export async function findBoilerplate(reports: Report[]): Promise<Boilerplate> {
  const common = Math.max(4, reports.length / 500);
  const counts = new Map<string, number>();
  const found = new Set<string>();
  await mapGently(reports, ({ body }) => {
    for (const text of new Set(linesOf(body).flatMap(({ role, text }) => (role === "prose" ? text : [])))) {
      const count = (counts.get(text) ?? 0) + 1;
      counts.set(text, count);
      if (count >= common) found.add(text);
    }
  });
  return found;
}

/** What the reporter wrote or pasted. An error stays however common it is: that is what duplicates share. */
export const ownLines = (lines: Line[], boilerplate: Boilerplate) =>
  lines.filter(({ role, text }) =>
    role === "prose" ? !boilerplate.has(text) : role !== "heading" && role !== "checkbox",
  );
