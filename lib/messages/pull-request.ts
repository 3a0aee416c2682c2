import type { Submission } from "#lib/cases/submission.ts";
import { code, heading, paragraph, render, strong } from "./markdown.ts";
import { proofEvidence, proofRuns, repeatCommand } from "./proof.ts";
import { plainText, prose } from "./prose.ts";
import { doubtNote } from "./report.ts";

export const pullTitle = ({ change }: Submission) => plainText(change?.title ?? "").replace(/\s+/g, " ");

export function pullBody(candidate: Submission, issue: string | undefined) {
  const { proof, summary = "", change, unproven, doubt, releasedBy } = candidate;
  const isProven = proof?.verdict === "proven";
  return render(
    issue && paragraph(`Fixes ${issue}.`),
    !isProven && [
      paragraph(strong("This change is unproven."), " No test shows that it works."),
      prose(unproven ?? ""),
    ],
    heading("Cause"),
    prose(summary),
    heading("Fix"),
    prose(change?.fix ?? ""),
    proof && [
      heading(isProven ? "Proof" : "Checks"),
      proofEvidence(proof),
      proofRuns(proof),
      repeatCommand("To repeat it:", proof),
    ],
    doubtNote(doubt),
    releasedBy && paragraph("Published on the approval of ", code(releasedBy), "."),
    paragraph(
      "A model wrote the change, the cause and the fix. Docket ran the tests itself, in a sandbox that the model never touched.",
    ),
  );
}

export function commitMessage(
  candidate: Submission,
  { signOff, merges }: { signOff?: string; merges?: string },
) {
  const { fix = "", revision } = candidate.change ?? {};
  const subject = merges ? `Merge ${merges}` : revision;
  const text = subject ? [plainText(subject).replace(/\s+/g, " ")] : [pullTitle(candidate), plainText(fix)];
  return `${[...text, ...(signOff ? [`Signed-off-by: ${signOff}`] : [])].join("\n\n")}\n`;
}
