export const kinds = ["bug", "feature", "question", "documentation", "task", "spam"] as const;
export type Kind = (typeof kinds)[number];

/** The kind with the highest of these scores, which are in the order of `kinds`. */
export const bestKind = (scores: number[]): Kind => kinds[scores.indexOf(Math.max(...scores))] ?? "bug";
