import { Labelled, Panel } from "#components/panel.tsx";
import { Output } from "#components/text.tsx";
import type { PublicCase } from "#lib/views/public-case.ts";
import { ProofRuns } from "./proof-runs.tsx";

export function PublicProof({ proof }: Pick<PublicCase, "proof">) {
  if (!proof) {
    return (
      <Panel title="Proof">
        <p className="text-quiet">Docket has run no test for this case.</p>
      </Panel>
    );
  }
  const { reason, runs, repeat, baseCommit } = proof;
  return (
    <Panel title="Proof" aside={`Run in a fresh sandbox, on ${baseCommit.slice(0, 7)}`}>
      <p>{reason}</p>
      {runs.length > 0 && <ProofRuns runs={runs} />}
      {runs.some(({ command }) => !command) && (
        <p className="text-quiet text-xs">A command appears here once Docket has published it.</p>
      )}
      {repeat && (
        <Labelled label="To repeat it with the change applied, run">
          <Output>{repeat}</Output>
        </Labelled>
      )}
    </Panel>
  );
}
