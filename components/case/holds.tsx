import { ActionButton } from "#components/action-form.tsx";
import { Badge } from "#components/badges.tsx";
import { Labelled } from "#components/panel.tsx";
import { Properties } from "#components/properties.tsx";
import { Output, visible } from "#components/text.tsx";
import { timeUntil } from "#lib/views/figures.ts";
import type { HoldView } from "#lib/views/holds.ts";
import { Diff, PatchLink } from "./change.tsx";

/** All that a release would send, and the buttons that decide it. */
export function HeldWrite({ caseId, hold, back }: { caseId: number; hold: HoldView; back: string }) {
  const { id: holdId, why, screening, texts, fields, candidateId, diff, expiresAt } = hold;
  const decide = (decision: string, words: string) => (
    <ActionButton to={`cases/${caseId}/decide`} back={back} shown={{ holdId, decision }}>
      {words}
    </ActionButton>
  );
  return (
    <>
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
      {fields ? (
        <Labelled label="The whole request">
          <div className="rounded-md border bg-wash px-2.5 py-1.5 font-mono text-xs">
            <Properties rows={fields.map(([name, value]) => [visible(name), visible(value)])} />
          </div>
        </Labelled>
      ) : (
        texts.length > 0 && (
          <Labelled label="The text that would be posted">
            <Output isWhole>{texts.join("\n\n")}</Output>
          </Labelled>
        )
      )}
      <Diff files={diff} />
      <div className="flex flex-wrap items-center gap-2">
        {hold.isReleasable && decide("released", why === "ticket" ? "Approve and send" : "Release")}
        {decide("discarded", "Discard")}
        {candidateId !== null && <PatchLink caseId={caseId} id={candidateId} />}
        {expiresAt && (
          <span className="text-quiet text-xs" title={expiresAt.toUTCString()}>
            {`Expires in ${timeUntil(expiresAt)}`}
          </span>
        )}
      </div>
    </>
  );
}
