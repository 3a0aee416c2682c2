import type { Boilerplate } from "./boilerplate.ts";
import { mapGently } from "./breathe.ts";
import { fitSharpness, probabilityOf } from "./calibration.ts";
import { type Reading, read } from "./features.ts";
import type { Report } from "./issue.ts";
import { bestKind, type Kind } from "./kinds.ts";
import { fit, type Machines, scoresOf } from "./linear.ts";

/** `confidence` is the chance that the repository's maintainers would choose the same kind. */
export type Guess = { kind: Kind; confidence: number };

export type Classifier = {
  /** How many issues it learned from. With none, its confidence is not this repository's. */
  examples: number;
  /** Each known feature's place in the machines' weights. */
  places: Map<number, number>;
  machines: Machines;
  sharpness: number;
};

/** Bounds the size of what is stored. The rarest features go first. */
const mostFeatures = 120_000;

export async function trainClassifier(
  known: { report: Report; kind: Kind }[],
  boilerplate: Boilerplate,
): Promise<Classifier> {
  // A repository that labels only its bugs would teach that everything is one.
  const taught = new Set(known.map(({ kind }) => kind)).size > 1 ? known : [];
  const uses = new Map<number, number>();
  const readings = await mapGently(taught, ({ report, kind }) => {
    const reading = read(report, boilerplate);
    for (const features of [reading.cues, ...reading.groups.map(({ features }) => features)])
      for (const feature of features) uses.set(feature, (uses.get(feature) ?? 0) + 1);
    return { kind, reading };
  });

  const tooFew = Uint32Array.from(uses.values()).sort().at(-mostFeatures) ?? 0;
  const places = new Map<number, number>();
  const enrol = (feature: number) =>
    (uses.get(feature) ?? 0) > tooFew
      ? (places.get(feature) ?? places.set(feature, places.size + 1).size)
      : undefined;
  const examples = await mapGently(readings, ({ kind, reading }) => ({
    kind,
    reading: placed(reading, enrol),
  }));
  return {
    examples: examples.length,
    places,
    machines: await fit(examples, places.size + 1),
    sharpness: await fitSharpness(examples, places.size + 1),
  };
}

export function classify(report: Report, classifier: Classifier, boilerplate: Boilerplate): Guess {
  const { places, machines, sharpness } = classifier;
  const scores = scoresOf(
    placed(read(report, boilerplate), (feature) => places.get(feature)),
    machines,
  );
  const kind = bestKind(scores);
  return { kind, confidence: probabilityOf(kind, scores, sharpness) };
}

function placed(reading: Reading, placeOf: (feature: number) => number | undefined): Reading {
  const placesOf = (features: number[]) => features.map(placeOf).filter((place) => place !== undefined);
  return {
    groups: reading.groups.map(({ weight, features }) => ({ weight, features: placesOf(features) })),
    cues: placesOf(reading.cues),
    prior: reading.prior,
  };
}
