import { Labelled, Panel } from "#components/panel.tsx";
import { Output } from "#components/text.tsx";
import type { CaseView } from "#lib/views/case.ts";

export function BisectPanel({ result }: { result: CaseView["bisect"] }) {
  if (!result) {
    return (
      <Panel title="Bisect">
        <p className="text-quiet">There is no result.</p>
      </Panel>
    );
  }
  const { reason, steps, skipped, culprit, candidates } = result;
  const commits = culprit ? [culprit] : candidates;
  return (
    <Panel title="Bisect" aside={`${steps} tried, ${skipped} skipped`}>
      <p>{reason}</p>
      {commits.length > 0 && (
        <Labelled label={culprit ? "The bug came in with" : "The bug came in with one of"}>
          <Output>{commits.join("\n")}</Output>
        </Labelled>
      )}
    </Panel>
  );
}
