/** What Docket says about a new issue. */
import type { Facts } from "#lib/cases/facts.ts";
import type { Duplicate, Triage } from "#lib/triage/triage.ts";
import { type Blocks, link, list, paragraph, strong } from "./markdown.ts";
import { line } from "./prose.ts";

/** Whether there is more to say than the labels do. */
export function hasTriageNews({ triage, intake, isBacklog }: Facts): boolean {
  if (typeof triage !== "object" || triage.kind === "spam") return false;
  return !!intake || !!triage.duplicate || (!isBacklog && triage.isSure && triage.summary !== "");
}

export function triageNote({ triage, isBacklog }: Facts): Blocks {
  if (typeof triage !== "object") return;
  const traits = [
    triage.kind === "bug" && `${triage.severity} severity`,
    triage.dataLoss && "data may be lost",
    triage.kind === "bug" && !triage.reproducible && "may need more detail to reproduce",
  ].filter(Boolean);
  const isShown = triage.isSure && triage.summary !== "" && !isBacklog;
  return [
    isShown && paragraph(strong(`Triage: ${triage.kind}`), ...traits.map((trait) => ` · ${trait}`)),
    isShown && line(triage.summary),
    triage.duplicate && duplicateNote(triage.duplicate),
  ];
}

function duplicateNote({ number, state, fixedBy }: Duplicate): Blocks {
  const opening = `This looks like a duplicate of #${number}`;
  const retry = " Please check whether it still happens with the latest version.";
  if (fixedBy) return paragraph(`${opening}, which `, link(fixedBy, "was fixed"), `.${retry}`);
  if (state === "completed") return paragraph(`${opening}, which was closed as completed.${retry}`);
  return paragraph(`${opening}, which is ${state}. If yours is different, please say how.`);
}

const replies = {
  feature:
    "Thank you for the idea. Whether it fits the project is for the maintainers to say, so it is with them now.",
  question: "Thank you for asking. Docket only fixes bugs, so it leaves your question to the people here.",
  large:
    "Thank you for the report. It calls for a larger change than Docket makes by itself, so it is with the maintainers now.",
};

export const intakeReply = ({ kind }: Triage) =>
  paragraph(replies[kind === "feature" || kind === "question" ? kind : "large"]);

export const intakeQuestions = ({ questions }: Triage): Blocks => [
  paragraph("Thank you for the report. A few more facts would let Docket work on it:"),
  list(questions.map((question) => line(question))),
  paragraph("Answer in a comment or edit the report, and Docket will read it again."),
];
