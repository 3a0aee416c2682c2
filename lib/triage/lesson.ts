/** All that is learned from a repository's labelled issues. It is plain data, so that it can be stored. */
import { type AreaGuess, type AreaTrials, guessAreas, tryAreas } from "./areas.ts";
import { type Boilerplate, findBoilerplate } from "./boilerplate.ts";
import { breathe } from "./breathe.ts";
import { type Classifier, classify, type Guess, trainClassifier } from "./classifier.ts";
import { duplicateAmong } from "./duplicate.ts";
import { type Issue, type LabelledIssue, oldestFirst } from "./issue.ts";
import { kindFromLabels, type LabelKinds, learnLabelKinds } from "./label-kinds.ts";
import type { Match, SimilarIssues } from "./similar.ts";
import { weighTerms } from "./terms.ts";

export type Lesson = {
  boilerplate: Boilerplate;
  labelKinds: LabelKinds;
  classifier: Classifier;
  areaTrials: AreaTrials;
};

export type Assessment = Guess & {
  /** With too few examples, the confidence is not this repository's. */
  isFromHistory: boolean;
  areas: AreaGuess[];
  matches: Match[];
  duplicate: Match | undefined;
};

export const leastExamples = 30;

/** Bounds the time and memory that learning takes. */
export const mostExamples = 3000;

/** Give it only labels that people applied, or it will learn its own mistakes. */
export async function learn(history: LabelledIssue[]): Promise<Lesson> {
  const boilerplate = await findBoilerplate(history);
  const labelled = history.filter(({ labels }) => labels.length > 0).sort(oldestFirst);
  const labelKinds = await learnLabelKinds(labelled, boilerplate);
  const known = labelled.flatMap((report) => {
    const kind = kindFromLabels(report.labels, labelKinds);
    return kind ? { report, kind } : [];
  });
  return {
    boilerplate,
    labelKinds,
    classifier: await trainClassifier(known.slice(-mostExamples), boilerplate),
    areaTrials: await tryAreas(labelled.slice(-mostExamples), labelKinds, boilerplate),
  };
}

export async function assess(issue: Issue, lesson: Lesson, index: SimilarIssues): Promise<Assessment> {
  const { boilerplate, classifier, areaTrials } = lesson;
  const guess = classify(issue, classifier, boilerplate);
  await breathe();
  const terms = weighTerms(issue, boilerplate);
  await breathe();
  const matches = index.search({ ...issue, terms });
  await breathe();
  return {
    ...guess,
    isFromHistory: classifier.examples >= leastExamples,
    areas: guessAreas(matches, areaTrials),
    matches,
    duplicate: duplicateAmong(issue, matches),
  };
}
