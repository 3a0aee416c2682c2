import { type Issue, type LabelledIssue, oldestFirst } from "./issue.ts";
import { assess, learn } from "./lesson.ts";
import { SimilarIssues } from "./similar.ts";
import { weighTerms } from "./terms.ts";

/** Assesses `issues` oldest first, each against all that came before it. Their own labels teach nothing. */
export async function triageBacklog(history: LabelledIssue[], issues: Issue[]) {
  const asked = new Set(issues.map(({ number }) => number));
  const all = [
    ...history.filter(({ number }) => !asked.has(number)),
    ...issues.map((issue) => ({ ...issue, labels: [] })),
  ].sort(oldestFirst);
  const lesson = await learn(all);

  async function* assessments() {
    const index = new SimilarIssues();
    for (const issue of all) {
      if (asked.has(issue.number)) yield { number: issue.number, ...(await assess(issue, lesson, index)) };
      index.add({ ...issue, terms: weighTerms(issue, lesson.boilerplate) });
    }
  }
  return { lesson, assessments: assessments() };
}
