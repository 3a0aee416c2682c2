import type { Submission } from "#lib/cases/submission.ts";
import { type Blocks, codeBlock, folded, paragraph, strong } from "./markdown.ts";
import { proofEvidence, proofRuns, repeatCommand } from "./proof.ts";
import { prose } from "./prose.ts";

/** The evidence comes first, and the author's words are set apart as its own. */
export function report(candidate: Submission | undefined): Blocks {
  if (!candidate?.proof) return;
  const { proof, doubt, summary, preview } = candidate;
  return [
    proofEvidence(proof),
    doubtNote(doubt),
    preview && folded("The test, as a patch", codeBlock(preview, "diff")),
    repeatCommand(preview ? "To repeat it, apply the patch and run:" : "It ran as:", proof),
    summary && folded("The author's notes, which are a model's and not checked", prose(summary)),
    proof.runs.length > 0 && folded("Runs", proofRuns(proof)),
  ];
}

export function doubtNote(doubt: string | null | undefined): Blocks {
  return (
    typeof doubt === "string" && [paragraph(strong("This test may not match the report.")), prose(doubt)]
  );
}
