/** A proof, as people read it. */
import type { FailedTest, Proof, ProofRun, VerdictKind } from "#lib/proof/types.ts";
import { workTree } from "#lib/sandbox/sandbox.ts";
import {
  type Blocks,
  code,
  codeBlock,
  cut,
  folded,
  heading,
  list,
  output,
  paragraph,
  quoted,
  table,
} from "./markdown.ts";

export const verdictWords: Record<VerdictKind, string> = {
  proven: "Proven",
  reproduced: "Reproduced",
  "not-reproduced": "Not reproduced",
  "not-fixed": "Not fixed",
  "breaks-others": "Breaks other tests",
  flaky: "Flaky",
  "no-tests": "No tests",
  inconclusive: "Inconclusive",
  "environment-failed": "The environment failed",
};

const shownTests = 3;

export function proofEvidence(proof: Proof): Blocks {
  return [
    paragraph(proof.reason),
    failures("Fails at", proof.baseCommit, proof.failedBefore),
    failures("Still fails with the change", undefined, proof.stillFailing),
    failures("Broken by the change", undefined, proof.broken),
    proof.logTail && output(proof.logTail.slice(-3000), 3000),
    proof.notes.length > 0 &&
      folded("Notes", list(proof.notes.slice(0, 20).map((note) => paragraph(quoted(note))))),
  ];
}

function failures(lead: string, commit: string | undefined, tests: FailedTest[]): Blocks {
  const where = commit ? [" ", code(commit.slice(0, 7))] : [];
  return [
    tests
      .slice(0, shownTests)
      .map(({ test, message }) => [
        paragraph(lead, ...where, ": ", quoted(test)),
        message.trim() && output(withoutNoise(message)),
      ]),
    tests.length > shownTests && paragraph(`And ${tests.length - shownTests} more.`),
  ];
}

/** Stack frames outside the project say nothing about the bug, and the sandbox's path means nothing to a reader. */
const withoutNoise = (message: string) =>
  message.replace(/^\s+at .*(node:|node_modules\/).*\n?/gm, "").replaceAll(`${workTree}/`, "");

const rowWords: Record<ProofRun["row"], string> = {
  control: "Base",
  before: "Base with the new tests",
  after: "Head, the new tests",
  suite: "Head, the suite",
  "old-tests": "Head with the base's tests",
};

export function proofRuns({ runs, baseTree, headTree }: Proof): Blocks {
  const rows = runs
    .filter((run) => run.passed + run.failed + run.skipped > 0)
    .map((run) => [rowWords[run.row], ...[run.passed, run.failed, run.skipped].map(String)]);
  return (
    runs.length > 0 && [
      table([["Run", "Passed", "Failed", "Skipped"], ...rows.slice(0, 20)]),
      paragraph("Base tree ", code(baseTree.slice(0, 12)), ", head tree ", code(headTree.slice(0, 12)), "."),
    ]
  );
}

export function repeatCommand(lead: string, { repeat }: Proof): Blocks {
  return repeat && [paragraph(lead), codeBlock(cut(repeat, 2000), "sh")];
}

/** The proof of a person's pull request. */
export function proofReport(commit: string, proof: Proof): Blocks {
  return [
    heading(verdictWords[proof.verdict]),
    paragraph("For commit ", code(commit.slice(0, 7)), ":"),
    proofEvidence(proof),
    proofRuns(proof),
    repeatCommand("To repeat it:", proof),
  ];
}
