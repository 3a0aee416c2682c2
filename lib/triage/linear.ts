/**
 * A linear support vector machine for each kind against the rest, fitted by dual coordinate descent.
 * It learns corrections to the cues' scores, so with no examples it gives those.
 */
import { breathe, mapGently } from "./breathe.ts";
import type { Reading } from "./features.ts";
import { type Kind, kinds } from "./kinds.ts";

/** Features are numbered from 1. Number 0 is the bias. */
export type Example = { reading: Reading; kind: Kind };

export type Machines = { importance: Float32Array; trust: number; weights: Float32Array[] };

type Vector = { ids: number[]; values: number[] };
type Row = { kind: Kind; prior: number[]; vector: Vector; curvature: number };

const passes = 8;
const regularization = 2.5;

export async function fit(examples: Example[], featureCount: number): Promise<Machines> {
  const importance = await importances(examples, featureCount);
  const trust = 0.08 + 6 / (30 + examples.length);
  // Descent is slow to settle when examples come in runs of one kind, so they are scattered.
  const scattered = examples
    .map((example, at) => ({ example, key: (at * Math.SQRT2) % 1 }))
    .sort((one, other) => one.key - other.key);
  const rows = await mapGently(scattered, ({ example: { kind, reading } }) => {
    const vector = vectorOf(reading, importance);
    const curvature = vector.values.reduce((sum, value) => sum + value * value, regularization);
    return { kind, prior: reading.prior.map((score) => trust * score), vector, curvature };
  });
  const weights: Float32Array[] = [];
  for (const kind of kinds) weights.push(await descend(rows, kind, featureCount));
  return { importance, trust, weights };
}

/** A score for each of `kinds`. */
export function scoresOf(reading: Reading, { importance, trust, weights }: Machines): number[] {
  const vector = vectorOf(reading, importance);
  return weights.map((own, k) => dot(own, vector) + trust * (reading.prior[k] ?? 0));
}

/** A feature matters by how rare it is, and by how unevenly the kinds hold it. */
async function importances(examples: Example[], featureCount: number): Promise<Float32Array> {
  const tallies: { counts: Uint32Array; share: number }[] = [];
  for (const members of Map.groupBy(examples, ({ kind }) => kind).values()) {
    const counts = new Uint32Array(featureCount);
    await mapGently(members, ({ reading }) => {
      for (const { features } of reading.groups)
        for (const id of features) counts[id] = (counts[id] ?? 0) + 1;
    });
    tallies.push({ counts, share: members.length / examples.length });
  }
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

function vectorOf({ groups, cues }: Reading, importance: Float32Array): Vector {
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

async function descend(rows: Row[], kind: Kind, featureCount: number): Promise<Float32Array> {
  const weights = new Float32Array(featureCount);
  const duals = new Float64Array(rows.length);
  const k = kinds.indexOf(kind);
  for (let pass = 0; pass < passes; pass++) {
    rows.forEach(({ vector, prior, curvature, kind: own }, at) => {
      const [sign, dual] = [own === kind ? 1 : -1, duals[at] ?? 0];
      const slope = sign * (dot(weights, vector) + (prior[k] ?? 0)) - 1 + regularization * dual;
      const step = Math.max(-dual, -slope / curvature);
      duals[at] = dual + step;
      if (step !== 0) addTo(weights, vector, step * sign);
    });
    await breathe();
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
