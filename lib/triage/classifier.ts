import { Boilerplate } from "./boilerplate.ts";
import { fitSharpness, probabilityOf } from "./calibration.ts";
import { type Reading, read } from "./features.ts";
import { type LabelledIssue, oldestFirst, type Report } from "./issue.ts";
import { bestKind, type Kind } from "./kinds.ts";
import { kindFromLabels, learnLabelKinds } from "./label-kinds.ts";
import { fit } from "./linear.ts";

/** `confidence` is the chance that the repository's maintainers would choose the same kind. */
export type Guess = { kind: Kind; confidence: number };

export type Classifier = {
  labelKinds: ReadonlyMap<string, Kind>;
  /** How many issues it learned from. With none, its confidence is not this repository's. */
  examples: number;
  classify(report: Report): Guess;
};

/** Bounds the time and memory that training takes. */
const mostExamples = 3000;

/** Give it only labels that people applied, or it will learn its own mistakes. */
export function trainClassifier(history: LabelledIssue[]): Classifier {
  const labelled = history.filter(({ labels }) => labels.length > 0).sort(oldestFirst);
  const boilerplate = new Boilerplate(labelled);
  const labelKinds = learnLabelKinds(labelled, boilerplate);
  const known = labelled
    .flatMap((issue) => {
      const kind = kindFromLabels(issue.labels, labelKinds);
      return kind ? { issue, kind } : [];
    })
    .slice(-mostExamples);
  // A repository that labels only its bugs would teach that everything is one.
  const taught = new Set(known.map(({ kind }) => kind)).size > 1 ? known : [];

  const ids = new Map<string, number>();
  const enrol = (feature: string) => ids.get(feature) ?? ids.set(feature, ids.size + 1).size;
  const examples = taught.map(({ issue, kind }) => ({
    kind,
    reading: numbered(read(issue, boilerplate), enrol),
  }));
  const score = fit(examples, ids.size + 1);
  const sharpness = fitSharpness(examples, ids.size + 1);

  return {
    labelKinds,
    examples: examples.length,
    classify(report) {
      const scores = score(numbered(read(report, boilerplate), (feature) => ids.get(feature)));
      const kind = bestKind(scores);
      return { kind, confidence: probabilityOf(kind, scores, sharpness) };
    },
  };
}

function numbered(reading: Reading<string>, idOf: (feature: string) => number | undefined): Reading<number> {
  const idsOf = (features: string[]) => features.map(idOf).filter((id) => id !== undefined);
  return {
    groups: reading.groups.map(({ weight, features }) => ({ weight, features: idsOf(features) })),
    cues: idsOf(reading.cues),
    prior: reading.prior,
  };
}
