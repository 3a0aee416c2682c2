import { type Line, linesOf } from "./body.ts";
import type { Issue } from "./issue.ts";

/** Finds a repository's issue templates, past and present, as the sentences that many of its issues share. */
export class Boilerplate {
  readonly #issues = new Set<number>();
  readonly #counts = new Map<string, number>();

  constructor(issues: Issue[] = []) {
    for (const issue of issues) this.add(issue);
  }

  add({ number, body }: Issue): void {
    if (this.#issues.has(number)) return;
    this.#issues.add(number);
    const sentences = linesOf(body).flatMap(({ role, text }) => (role === "prose" ? text : []));
    for (const text of new Set(sentences)) this.#counts.set(text, (this.#counts.get(text) ?? 0) + 1);
  }

  /** What the reporter wrote or pasted. An error stays however common it is: that is what duplicates share. */
  strip(lines: Line[]): Line[] {
    const common = Math.max(4, this.#issues.size / 500);
    return lines.filter(({ role, text }) =>
      role === "prose" ? (this.#counts.get(text) ?? 0) < common : role !== "heading" && role !== "checkbox",
    );
  }
}
