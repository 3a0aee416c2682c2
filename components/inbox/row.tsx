import { casePath } from "#components/action-form.tsx";
import { Verdict } from "#components/badges.tsx";
import { CaseActions } from "#components/case/actions.tsx";
import { Diff } from "#components/case/change.tsx";
import { HeldWrite } from "#components/case/holds.tsx";
import { StoppedBecause } from "#components/case/notices.tsx";
import { Conditions, Steps } from "#components/case/progress.tsx";
import { ProofBody } from "#components/case/proof.tsx";
import { CaseName, PullLink } from "#components/case-row.tsx";
import { Fold } from "#components/panel.tsx";
import { Since } from "#components/since.tsx";
import { Untrusted, Words } from "#components/text.tsx";
import { TriageBadges } from "#components/triage-badges.tsx";
import { TriageGrounds } from "#components/triage-grounds.tsx";
import { dollars } from "#lib/views/figures.ts";
import type { InboxItem } from "#lib/views/inbox.ts";

type Props = { item: InboxItem; back: string };

export function InboxRow({ item, back }: Props) {
  const { id, need, decision, verdict } = item;
  const isSelectable = need === "approval" && decision.actions.includes("approve");
  return (
    <li data-row tabIndex={-1} className="row grid grid-cols-1 md:grid-cols-[minmax(0,1fr)_auto]">
      <div className="flex items-baseline gap-x-2">
        <span className="flex h-5 w-4 shrink-0 items-center self-start empty:max-md:hidden">
          {isSelectable && (
            <input
              type="checkbox"
              form="approvals"
              name="cases"
              value={`${id}:${decision.reportHash}`}
              aria-label={`Select #${item.number}`}
              aria-keyshortcuts="x"
            />
          )}
        </span>
        <CaseName summary={item} href={casePath(id)} />
      </div>
      <div className="flex flex-wrap items-baseline gap-x-3 gap-y-2 text-quiet max-md:order-last">
        <PullLink summary={item} />
        {verdict && <Verdict verdict={verdict} />}
        <span className="text-xs">
          <Since at={item.since} />
        </span>
        {item.holds.length === 0 && need !== "review" && (
          <CaseActions id={id} decision={decision} back={back} />
        )}
      </div>
      <div className="col-span-full flex min-w-0 flex-col gap-1 empty:hidden md:pl-6">
        <Details item={item} back={back} />
      </div>
    </li>
  );
}

function Details({ item, back }: Props) {
  const { id, need, decision, holds, candidate, readiness, plan, spentUsd } = item;
  if (holds.length)
    return holds.map((hold) => (
      <div key={hold.id} className="flex flex-col gap-2 pb-1 not-first:border-t not-first:pt-2">
        <p className="text-quiet">{hold.words}</p>
        <HeldWrite caseId={id} hold={hold} back={back} />
      </div>
    ));
  if (need === "review") return null;
  if (readiness)
    return <Conditions conditions={readiness.conditions.filter(({ state }) => state !== "met")} />;
  const spent = spentUsd === null ? "" : ` The case has cost ${dollars(spentUsd)}.`;
  return (
    <>
      {decision.waitsFor && <p className="text-quiet">{decision.waitsFor + spent}</p>}
      <StoppedBecause decision={decision} />
      {plan.length > 0 && <Steps steps={plan} />}
      {candidate && (
        <Fold shortcut="e" summary={<span className="text-quiet">The proof and the change</span>}>
          {candidate.proof && <ProofBody proof={candidate.proof} doubt={candidate.doubt} />}
          <Diff files={candidate.diff} />
        </Fold>
      )}
      <Report item={item} />
    </>
  );
}

function Report({ item: { need, report, decision, url } }: { item: InboxItem }) {
  const triage = need === "approval" && typeof decision.triage === "object" ? decision.triage : null;
  const summary = (
    <span className="flex min-w-0 flex-wrap items-baseline gap-1.5 text-quiet">
      {triage && <TriageBadges triage={triage} />}
      <span className="wrap-anywhere">
        {triage?.summary ? <Words>{triage.summary}</Words> : `The report, by ${report.author}`}
      </span>
    </span>
  );
  return (
    <Fold shortcut="e" summary={summary}>
      <Untrusted>{report.body.trim() || "No description."}</Untrusted>
      {triage && <TriageGrounds triage={triage} url={url} />}
    </Fold>
  );
}
