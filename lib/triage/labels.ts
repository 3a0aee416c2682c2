/** What a label means, going by its name alone. */
import { type Kind, kinds } from "./kinds.ts";

export type Area = { name: string; description: string };

const kindWords: Record<Kind, string[]> = {
  bug: ["bug", "defect"],
  feature: ["enhancement", "feature", "feature request"],
  question: ["question", "support"],
  documentation: ["documentation", "docs"],
  task: ["task", "chore"],
  spam: [],
};

/** Labels that tell an issue's kind. They are more than those that Docket would apply for it. */
const kindNames: Record<Kind, RegExp> = {
  bug: /^((confirmed|possible|potential|verified) )?(bugs?|defect|regression|crash)( (report|fix|confirmed))?$/,
  feature:
    /^(new )?(enhancements?|features?|feat|improvement|proposal|suggestion|idea|wish(list)?)( request)?$/,
  question: /^(questions?|support|usage|how ?to|q a)( (request|question))?$/,
  documentation: /^(documentation|docs?)( (bug|feature|request|issue))?$/,
  task: /^((sub ?)?task|chore|maintenance|refactor(ing)?|clean ?up|(tech(nical)? )?debt)$/,
  spam: /^spam$/,
};

/** Labels that record people's decisions or drive other automation. They are never an area. */
const decisions =
  /duplicate|invalid|wont ?fix|good first|help wanted|stale|blocked|confirmed|approved|safe to|merge|deploy|release|security|^(status|needs|awaiting|priority|severity|p\d)\b/;

const plain = (label: string) =>
  label
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

const withoutPrefix = (label: string) => plain(label).replace(/^(type|kind|issue|t|c) /, "");

export const isDecision = (label: string) => decisions.test(plain(label));

export function kindNamedBy(label: string): Kind | undefined {
  const withoutEmoji = label.replace(/^:\w+: | :\w+:$/g, "");
  const name = withoutPrefix(withoutEmoji).replace(/^(type|category|is|i) /, "");
  return kinds.find((kind) => kindNames[kind].test(name));
}

export const possibleAreas = (labels: Area[]) =>
  labels.filter(({ name }) => !kindNamedBy(name) && !isDecision(name));

export const isPlainKindLabel = (label: string, kind: Kind) => kindWords[kind].includes(withoutPrefix(label));

export const severityNamedBy = (label: string) => /^severity (.+)/.exec(plain(label))?.[1];
