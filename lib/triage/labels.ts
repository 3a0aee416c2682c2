/** Matches a triage to the labels that a repository already has. */
import type { Area, Kind, Triage } from "./triage.ts";

const kindWords: Record<Exclude<Kind, "spam">, string[]> = {
  bug: ["bug", "defect"],
  feature: ["enhancement", "feature", "feature request"],
  question: ["question", "support"],
  documentation: ["documentation", "docs"],
  task: ["task", "chore"],
};

/** Labels that record people's decisions or drive other automation. They are never an area. */
const decisions =
  /duplicate|invalid|wont ?fix|good first|help wanted|stale|blocked|confirmed|approved|safe to|merge|deploy|release|security|^(status|needs|awaiting|priority|severity|p\d)\b/;

const plain = (label: string) =>
  label
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

const withoutPrefix = (label: string) => plain(label).replace(/^(type|kind|issue|t|c) /, "");

export function possibleAreas(labels: Area[]): Area[] {
  const allKindWords = Object.values(kindWords).flat();
  return labels.filter(
    ({ name }) => !allKindWords.includes(withoutPrefix(name)) && !decisions.test(plain(name)),
  );
}

export function labelsFor(triage: Triage, labels: string[]): string[] {
  if (triage.kind === "spam") return [];
  const words = kindWords[triage.kind];
  const kind = labels.find((label) => words.includes(withoutPrefix(label)));
  const severity = labels.find(
    (label) => triage.kind === "bug" && plain(label) === `severity ${triage.severity}`,
  );
  return [kind, severity, ...triage.areas].filter((label) => label !== undefined);
}
