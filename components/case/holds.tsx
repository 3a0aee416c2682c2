import { ActionButton } from "#components/action-form.tsx";
import { Badge } from "#components/badges.tsx";
import { Notice } from "#components/notice.tsx";
import { Labelled } from "#components/panel.tsx";
import { Output, visible } from "#components/text.tsx";
import type { HoldView } from "#lib/views/holds.ts";
import { Diff, PatchLink } from "./change.tsx";

export function HeldWrite({ caseId, hold, back }: { caseId: number; hold: HoldView; back: string }) {
  const { id: holdId, why, screening, texts, candidateId, diff, expiresAt } = hold;
  const decide = (decision: string, words: string) => (
    <ActionButton to={`cases/${caseId}/decide`} back={back} shown={{ holdId, decision }}>
      {words}
    </ActionButton>
  );
  return (
    <Notice tone={screening.verdict === "threat" ? "bad" : "warn"} title={hold.words}>
      <div className="flex flex-col gap-3 rounded-md bg-page p-3 text-ink">
        {[...screening.findings.entries()].map(([place, { category, source, message, excerpt }]) => (
          <div key={place} className="flex flex-col gap-1">
            <p className="wrap-anywhere">
              <Badge tone="bad">{category}</Badge> {visible(message)}{" "}
              <span className="text-quiet">{`Found by a ${source}.`}</span>
            </p>
            {excerpt && <Output>{excerpt}</Output>}
          </div>
        ))}
        {screening.warnings.map((warning) => (
          <p key={warning} className="wrap-anywhere text-quiet">
            {visible(warning)}
          </p>
        ))}
        {texts.length > 0 && (
          <Labelled label={why === "ticket" ? "The whole request" : "The text that would be posted"}>
            <Output isWhole>{texts.join("\n\n")}</Output>
          </Labelled>
        )}
        <Diff files={diff} />
        <div className="flex flex-wrap items-center gap-2">
          {hold.isReleasable && decide("released", why === "ticket" ? "Approve and send" : "Release")}
          {decide("discarded", "Discard")}
          {candidateId !== null && <PatchLink caseId={caseId} id={candidateId} />}
          {expiresAt && <span className="text-quiet text-xs">{`Expires ${expiresAt.toUTCString()}`}</span>}
        </div>
      </div>
    </Notice>
  );
}
