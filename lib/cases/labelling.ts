import type { Labelling } from "./events.ts";

/** The guessed labels that neither bring back what a person took off, nor stand against one that is there. */
export function unopposed(
  { add, rivals }: Labelling,
  issue: { present: string[]; rejected: string[] },
): string[] {
  const isOpposed = (name: string) =>
    issue.rejected.includes(name) ||
    [[name], ...rivals].some(
      (group) => group.includes(name) && group.some((other) => issue.present.includes(other)),
    );
  return add.filter((name) => !isOpposed(name));
}
