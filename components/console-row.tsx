import type { ConsoleCase } from "#lib/views/console-list.ts";
import { ApproveButton, casePath } from "./action-form.tsx";
import { CaseRow } from "./case-row.tsx";
import { Words } from "./text.tsx";
import { TriageBadges } from "./triage-badges.tsx";

export function ConsoleRow({ summary, back }: { summary: ConsoleCase; back: string }) {
  const { id, decision } = summary;
  const triage = typeof decision?.triage === "object" ? decision.triage : null;
  return (
    <CaseRow summary={summary} href={casePath(id)}>
      {decision && (
        <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
          <div className="flex min-w-0 flex-1 basis-64 flex-wrap items-baseline gap-1.5">
            {triage && <TriageBadges triage={triage} />}
            <span className="wrap-anywhere text-quiet">
              {decision.waitsFor ?? (triage ? <Words>{triage.summary}</Words> : "Not triaged.")}
            </span>
          </div>
          {decision.actions.includes("approve") ? (
            <ApproveButton caseId={id} decision={decision} back={back} />
          ) : (
            <a className="button" href={casePath(id)}>
              Review
            </a>
          )}
        </div>
      )}
    </CaseRow>
  );
}
