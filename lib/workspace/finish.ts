import type { Step } from "./types.ts";

/** Runs a stepped job to its end in this process. */
export async function finish<State, Result>(
  state: State,
  step: (state: State) => Promise<Step<State, Result>>,
): Promise<Result> {
  let next = await step(state);
  while (!next.done) next = await step(next.state);
  return next.result;
}
