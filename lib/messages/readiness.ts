import type { Head, PullFacts } from "#lib/cases/pull.ts";
import { type Condition, readinessOf } from "#lib/cases/readiness.ts";
import { type Blocks, code, list, paragraph, strong } from "./markdown.ts";
import { proofEvidence } from "./proof.ts";

const shownNames = 10;

export function readinessList(head: Head | undefined, pull: PullFacts): Blocks {
  const { conditions } = readinessOf(head, pull);
  const { findings, trial } = pull;
  return [
    head && paragraph("For commit ", code(head.commit.slice(0, 7)), ":"),
    list(
      conditions.map(describe),
      conditions.map(({ state }) => state === "met"),
    ),
    head?.proof && head.proof.verdict !== "proven" && !head.waivedBy && proofEvidence(head.proof),
    findings.length > 0 && [
      paragraph(strong("Review comments still to be answered")),
      list(
        findings
          .slice(0, 30)
          .map(({ by, place }) => paragraph(code(by), ...(place ? [" on ", code(place)] : []))),
      ),
      findings.length > 30 && paragraph(`And ${findings.length - 30} more.`),
    ],
    trial?.confirmed &&
      paragraph("The reporter confirmed the fix at ", code(trial.confirmed.slice(0, 7)), "."),
  ];
}

function describe({ words, names }: Condition): Blocks {
  const shown = names.slice(0, shownNames).flatMap((name, index) => [index ? ", " : ": ", code(name)]);
  return paragraph(
    words,
    ...shown,
    names.length > shownNames ? ` and ${names.length - shownNames} more.` : ".",
  );
}
