/** Who put a label on an issue, or took it off. Lists of these are oldest first. */
export type LabelChange = { name: string; isAdded: boolean; by: string; isBot: boolean };

export const lastChanges = (changes: LabelChange[]) =>
  new Map(changes.map((change) => [change.name, change]));

/** The labels that a person took off, and that no person has put back. */
export const rejectedLabels = (changes: LabelChange[]) =>
  [...lastChanges(changes.filter(({ isBot }) => !isBot)).values()].flatMap(({ name, isAdded }) =>
    isAdded ? [] : name,
  );
