/** Turns scores into probabilities that match how often the classifier is right in this repository. */
import { mapGently } from "./breathe.ts";
import { type Kind, kinds } from "./kinds.ts";
import { type Example, fit, scoresOf } from "./linear.ts";

const folds = 4;
const usualSharpness = 1.5;

export function probabilityOf(kind: Kind, scores: number[], sharpness: number): number {
  const own = scores[kinds.indexOf(kind)] ?? 0;
  return 1 / scores.reduce((sum, score) => sum + Math.exp(sharpness * (score - own)), 0);
}

/** The sharpness that best predicts each example from the others. A few examples cannot move it far. */
export async function fitSharpness(examples: Example[], featureCount: number): Promise<number> {
  const heldOut: { kind: Kind; scores: number[] }[] = [];
  for (let fold = 0; fold < folds; fold++) {
    const machines = await fit(
      examples.filter((_, at) => at % folds !== fold),
      featureCount,
    );
    const unseen = examples.filter((_, at) => at % folds === fold);
    await mapGently(unseen, ({ kind, reading }) =>
      heldOut.push({ kind, scores: scoresOf(reading, machines) }),
    );
  }
  const shifts = Array.from({ length: 61 }, (_, step) => (step - 30) / 20);
  const candidates = await mapGently(shifts, (shift) => {
    const sharpness = usualSharpness * Math.exp(shift);
    const surprise = heldOut.reduce(
      (sum, { kind, scores }) => sum - Math.log(probabilityOf(kind, scores, sharpness)),
      0,
    );
    return { sharpness, loss: surprise + 2 * shift ** 2 };
  });
  return candidates.reduce((best, next) => (next.loss < best.loss ? next : best)).sharpness;
}
