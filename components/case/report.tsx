import { Badge } from "#components/badges.tsx";
import { Fold, Labelled, Panel } from "#components/panel.tsx";
import { Prose, visible } from "#components/text.tsx";
import { TriageBadges } from "#components/triage-badges.tsx";
import { TriageGrounds } from "#components/triage-grounds.tsx";
import type { CaseView } from "#lib/views/case.ts";

export function Report({ view }: { view: CaseView }) {
  const { report, approvedReport, decision } = view;
  return (
    <Panel title="Report" aside={`Untrusted text, by ${report.author}`}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div tabIndex={0} className="max-h-[32rem] overflow-y-auto">
        {report.body.trim() ? <Prose>{report.body}</Prose> : <p className="text-quiet">No description.</p>}
      </div>
      {approvedReport && (
        <Fold summary={<span className="text-warn">Edited since its approval. Show the approved text</span>}>
          <Prose>{`${approvedReport.title}\n\n${approvedReport.body}`}</Prose>
        </Fold>
      )}
      {decision.triage !== "not-needed" && (
        <div className="border-t pt-3">
          <Labelled label="Triage">
            <Triage triage={decision.triage} url={view.url} />
          </Labelled>
        </div>
      )}
    </Panel>
  );
}

function Triage({ triage, url }: { triage: CaseView["decision"]["triage"]; url: string }) {
  if (triage === null) return <p>Not triaged yet.</p>;
  if (triage === "deferred") return <p>It is triaged once it is approved.</p>;
  if (typeof triage === "string")
    return <p>{triage === "budget" ? "Put off, as the budget is spent." : "The triage failed."}</p>;
  return (
    <>
      {triage.summary && <Prose>{triage.summary}</Prose>}
      <div className="my-1 flex flex-wrap gap-1.5">
        <TriageBadges triage={triage} />
        {triage.areas.map((area) => (
          <Badge key={area}>{visible(area)}</Badge>
        ))}
      </div>
      <TriageGrounds triage={triage} url={url} />
    </>
  );
}
