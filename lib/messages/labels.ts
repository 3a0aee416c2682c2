import type { LabelSpec } from "#lib/cases/intents.ts";
import type { Settings } from "#lib/config/settings.ts";

export const statusLabelKeys = [
  "reproduced",
  "notReproduced",
  "skipped",
  "failed",
  "awaitingReporter",
  "verified",
] as const;

const looks: Record<keyof Settings["labels"], Omit<LabelSpec, "name">> = {
  fix: { color: "3b5bdb", description: "Ask Docket for a proven fix. Remove it to stop." },
  reproduce: { color: "3b5bdb", description: "Ask Docket for a failing test. Remove it to stop." },
  reproduced: { color: "2b8a3e", description: "Docket saw a new test fail" },
  notReproduced: { color: "e67700", description: "Docket's test of this report passes" },
  skipped: { color: "868e96", description: "Docket declined this issue" },
  failed: { color: "c92a2a", description: "Docket needs a maintainer to go on" },
  awaitingReporter: { color: "e67700", description: "Docket is waiting for the reporter" },
  verified: { color: "2b8a3e", description: "The reporter confirmed the fix" },
};

/** The labels that Docket creates, under the names that the repository gives them. */
export function ownLabels(names: Settings["labels"]): LabelSpec[] {
  return Object.entries(looks).map(([key, look]) => ({ name: names[key as keyof typeof names], ...look }));
}
