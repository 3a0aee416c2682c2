/**
 * A linear support vector machine for each kind against the rest, fitted by dual coordinate descent.
 * It learns corrections to the cues' scores, so with no examples it gives those.
 */
import type { Reading } from "./features.ts";
import { type Kind, kinds } from "./kinds.ts";

/** Features are numbered from 1. Number 0 is the bias. */
export type Example = { reading: Reading<number>; kind: Kind };

type Vector = { ids: number[]; values: number[] };

const passes = 8;
const regularization = 2.5;

/** Gives a function that scores a report for each of `kinds`. */
export function fit(examples: Example[], featureCount: number): (reading: Reading<number>) => number[] {
  const importance = importances(examples, featureCount);
  const trust = 0.08 + 6 / (30 + examples.length);
  const rows = examples
    .map(({ reading, kind }, at) => ({
      kind,
      prior: reading.prior,
      vector: vectorOf(reading, importance),
      at,
    }))
    // Descent is slow to settle when examples come in runs of one kind, so they are scattered.
    .sort((one, other) => ((one.at * Math.SQRT2) % 1) - ((other.at * Math.SQRT2) % 1));

  const machines = kinds.map((kind, k) =>
    descend(
      rows.map((row) => ({
        vector: row.vector,
        sign: row.kind === kind ? 1 : -1,
        start: trust * (row.prior[k] ?? 0),
      })),
      featureCount,
    ),
  );
  return (reading) => {
    const vector = vectorOf(reading, importance);
    return machines.map((weights, k) => dot(weights, vector) + trust * (reading.prior[k] ?? 0));
  };
}

/** A feature matters by how rare it is, and by how unevenly the kinds hold it. */
function importances(examples: Example[], featureCount: number): Float32Array {
  const tallies = [...Map.groupBy(examples, ({ kind }) => kind).values()].map((members) => {
    const counts = new Uint32Array(featureCount);
    for (const { reading } of members) {
      for (const { features } of reading.groups)
        for (const id of features) counts[id] = (counts[id] ?? 0) + 1;
    }
    return { counts, share: members.length / examples.length };
  });
  return new Float32Array(featureCount).map((_, id) => {
    let total = 0;
    for (const { counts } of tallies) total += counts[id] ?? 0;
    if (total === 0) return 0;
    let [most, least] = [1, 1];
    for (const { counts, share } of tallies) {
      const surplus = ((counts[id] ?? 0) + 2) / (total * share + 2);
      most = Math.max(most, surplus);
      least = Math.min(least, surplus);
    }
    return (1 + Math.log((examples.length + 1) / (total + 1))) * Math.sqrt(0.3 + Math.log(most / least));
  });
}

function vectorOf({ groups, cues }: Reading<number>, importance: Float32Array): Vector {
  const vector = { ids: [0, ...cues], values: [0.5, ...cues.map(() => 0.25)] };
  for (const { weight, features } of groups) {
    const known = features.filter((id) => importance[id]);
    const length = Math.sqrt(known.reduce((sum, id) => sum + (importance[id] ?? 0) ** 2, 0));
    for (const id of known) {
      vector.ids.push(id);
      vector.values.push((weight * (importance[id] ?? 0)) / length);
    }
  }
  return vector;
}

function descend(
  examples: { vector: Vector; sign: number; start: number }[],
  featureCount: number,
): Float32Array {
  const weights = new Float32Array(featureCount);
  const rows = examples.map((example) => ({
    ...example,
    dual: 0,
    curvature: example.vector.values.reduce((sum, value) => sum + value * value, regularization),
  }));
  for (let pass = 0; pass < passes; pass++) {
    for (const row of rows) {
      const slope = row.sign * (dot(weights, row.vector) + row.start) - 1 + regularization * row.dual;
      const step = Math.max(-row.dual, -slope / row.curvature);
      row.dual += step;
      if (step !== 0) addTo(weights, row.vector, step * row.sign);
    }
  }
  return weights;
}

function dot(weights: Float32Array, { ids, values }: Vector): number {
  let sum = 0;
  for (let at = 0; at < ids.length; at++) sum += (weights[ids[at] ?? 0] ?? 0) * (values[at] ?? 0);
  return sum;
}

function addTo(weights: Float32Array, { ids, values }: Vector, times: number): void {
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at] ?? 0;
    weights[id] = (weights[id] ?? 0) + times * (values[at] ?? 0);
  }
}
