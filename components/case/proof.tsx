import { Verdict } from "#components/badges.tsx";
import { Notice } from "#components/notice.tsx";
import { Fold, Labelled, Panel } from "#components/panel.tsx";
import { Output, Prose, visible } from "#components/text.tsx";
import type { FailedTest } from "#lib/proof/types.ts";
import type { CaseView } from "#lib/views/case.ts";
import { ProofRuns } from "./proof-runs.tsx";

const shownTests = 20;

export function ProofPanel({ view: { candidate, group } }: { view: CaseView }) {
  if (!candidate?.proof) {
    return (
      <Panel title="Proof">
        <p className="text-quiet">
          {candidate && group === "working"
            ? `Docket is proving candidate ${candidate.id} in a fresh sandbox.`
            : "No proof. Docket runs one when the author hands in a test."}
        </p>
      </Panel>
    );
  }
  const { proof, doubt } = candidate;
  return (
    <Panel
      title="Proof"
      aside={
        <>
          {`Candidate ${candidate.id}, on ${proof.baseCommit.slice(0, 7)}`}
          <Verdict verdict={proof.verdict} />
        </>
      }
    >
      <p>{proof.reason}</p>
      {doubt && (
        <Notice tone="warn" title="A second model doubts that the test matches the report.">
          <Prose>{doubt}</Prose>
        </Notice>
      )}
      {proof.runs.length > 0 && <ProofRuns runs={proof.runs} />}
      <Failures label="Fails without a fix" tests={proof.failedBefore} />
      <Failures label="Still fails with the change" tests={proof.stillFailing} />
      <Failures label="Broken by the change" tests={proof.broken} />
      {proof.logTail && <Output>{proof.logTail}</Output>}
      {proof.notes.length > 0 && (
        <Labelled label="Notes">
          <Prose>{proof.notes.join("\n")}</Prose>
        </Labelled>
      )}
      {proof.repeat && (
        <Labelled label="To repeat it, apply the patch and run">
          <Output>{proof.repeat}</Output>
        </Labelled>
      )}
    </Panel>
  );
}

function Failures({ label, tests }: { label: string; tests: FailedTest[] }) {
  if (tests.length === 0) return null;
  return (
    <Labelled label={label}>
      {[...tests.slice(0, shownTests).entries()].map(([place, { test, message }]) => (
        <Fold key={place} open={place === 0} summary={<span className="wrap-anywhere">{visible(test)}</span>}>
          <Output>{message.trim() || "The test gave no message."}</Output>
        </Fold>
      ))}
      {tests.length > shownTests && <p className="text-quiet">{`And ${tests.length - shownTests} more.`}</p>}
    </Labelled>
  );
}
