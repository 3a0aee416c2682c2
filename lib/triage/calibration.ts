/** Turns scores into probabilities that match how often the classifier is right in this repository. */
import { type Kind, kinds } from "./kinds.ts";
import { type Example, fit } from "./linear.ts";

const folds = 4;
const usualSharpness = 1.5;

export function probabilityOf(kind: Kind, scores: number[], sharpness: number): number {
  const own = scores[kinds.indexOf(kind)] ?? 0;
  return 1 / scores.reduce((sum, score) => sum + Math.exp(sharpness * (score - own)), 0);
}

/** The sharpness that best predicts each example from the others. A few examples cannot move it far. */
export function fitSharpness(examples: Example[], featureCount: number): number {
  const heldOut = Array.from({ length: folds }, (_, fold) => fold).flatMap((fold) => {
    const score = fit(
      examples.filter((_, at) => at % folds !== fold),
      featureCount,
    );
    return examples
      .filter((_, at) => at % folds === fold)
      .map(({ kind, reading }) => ({ kind, scores: score(reading) }));
  });
  const candidates = Array.from({ length: 61 }, (_, step) => (step - 30) / 20).map((shift) => {
    const sharpness = usualSharpness * Math.exp(shift);
    const surprise = heldOut.reduce(
      (sum, { kind, scores }) => sum - Math.log(probabilityOf(kind, scores, sharpness)),
      0,
    );
    return { sharpness, loss: surprise + 2 * shift ** 2 };
  });
  return candidates.reduce((best, next) => (next.loss < best.loss ? next : best)).sharpness;
}
