/** Tells a test that is fed another value from one whose checks were loosened. */
import { type Change, onlyIn } from "./changes.ts";
import { clipped } from "./text.ts";

const literal = /(["'])(?:\\.|(?!\1)[^\\])*\1|\b\d[\d.]*/g;
/** A whole statement such as `input.emit("key", "a");`. */
const action = /^(await )?[\w$]+(\.[\w$]+)+\([^()]*\);?$/;
const check =
  /^(await )?(t|test|it|describe)\.|assert|expect|should|must|check|verify|equal|match|mock|stub/i;

const shapeOf = (line: string) => clipped(line).replace(literal, "0");

/** Whether each line that the file lost is an action which it still has, with other values. */
export function editsOnlyInputs({ before, after, added }: Change): boolean {
  const lost = onlyIn(before, after).map(shapeOf);
  const unmatched = Map.groupBy(added.map(shapeOf), (shape) => shape);
  const isRefed = (shape: string) => action.test(shape) && !check.test(shape) && unmatched.get(shape)?.pop();
  // A line that is new altogether could do the loosening, as an early return does.
  return lost.length > 0 && lost.length === added.length && lost.every(isRefed);
}
