import { Verdict } from "#components/badges.tsx";
import { Notice } from "#components/notice.tsx";
import { Fold, Labelled, Panel } from "#components/panel.tsx";
import { Output, Prose, visible } from "#components/text.tsx";
import type { FailedTest, Proof } from "#lib/proof/types.ts";
import type { CaseView } from "#lib/views/case.ts";
import { ProofRuns } from "./proof-runs.tsx";

const shownTests = 20;

/** A candidate that is on its way to the branch is newer than the branch's head. */
function newestProof({ candidate, head }: CaseView) {
  if (head && (!candidate || (candidate.stage === "pushed" && candidate.commit !== head.commit)))
    return { of: `commit ${head.commit.slice(0, 7)}`, proof: head.proof, doubt: null };
  return candidate && { of: `candidate ${candidate.id}`, proof: candidate.proof, doubt: candidate.doubt };
}

export function ProofPanel({ view }: { view: CaseView }) {
  const { of, proof, doubt } = newestProof(view) ?? {};
  if (!proof) {
    return (
      <Panel title="Proof">
        <p className="text-quiet">
          {of && view.status === "proving"
            ? `Docket is proving ${of} in a fresh sandbox.`
            : "There is no proof."}
        </p>
      </Panel>
    );
  }
  return (
    <Panel
      title="Proof"
      aside={
        <>
          {`Of ${of}, on ${proof.baseCommit.slice(0, 7)}`}
          <Verdict verdict={proof.verdict} />
        </>
      }
    >
      <ProofBody proof={proof} doubt={doubt} />
    </Panel>
  );
}

export function ProofBody({ proof, doubt }: { proof: Proof; doubt: string | null | undefined }) {
  return (
    <>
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
    </>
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
