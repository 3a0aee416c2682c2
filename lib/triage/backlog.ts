import { Boilerplate } from "./boilerplate.ts";
import { type Classifier, type Guess, trainClassifier } from "./classifier.ts";
import { duplicateAmong } from "./duplicate.ts";
import { type Issue, type LabelledIssue, oldestFirst } from "./issue.ts";
import { SimilarIssues } from "./similar.ts";

export type Assessment = Guess & { number: number; similar: number[]; duplicateOf: number | null };

export function assess(issue: Issue, classifier: Classifier, index: SimilarIssues): Assessment {
  const matches = index.search(issue);
  return {
    number: issue.number,
    ...classifier.classify(issue),
    similar: matches.map(({ number }) => number),
    duplicateOf: duplicateAmong(issue, matches)?.number ?? null,
  };
}

/** Assesses `issues` oldest first, each against all that came before it. Their own labels teach nothing. */
export function triageBacklog(history: LabelledIssue[], issues: Issue[]) {
  const asked = new Set(issues.map(({ number }) => number));
  const past = history.filter(({ number }) => !asked.has(number));
  const classifier = trainClassifier(past);

  function* assessments(): Generator<Assessment> {
    const index = new SimilarIssues(new Boilerplate(past));
    for (const issue of [...past, ...issues].sort(oldestFirst)) {
      if (asked.has(issue.number)) yield assess(issue, classifier, index);
      index.add(issue);
    }
  }
  return { classifier, assessments: assessments() };
}
