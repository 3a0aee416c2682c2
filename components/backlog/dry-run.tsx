import { ActionButton } from "#components/action-form.tsx";
import { Panel } from "#components/panel.tsx";
import { visible } from "#components/text.tsx";
import type { Backlog } from "#lib/views/backlog.ts";
import { amount, counted, dollars } from "#lib/views/figures.ts";
import type { Place } from "./place.ts";

type Props = Pick<Backlog, "run" | "estimate" | "history"> & { place: Place };

export function DryRun({ run, estimate, history, place }: Props) {
  const isClear = history.isImported && estimate?.open === 0;
  const back = place.addressOf({});
  const start = `${place.route}/start`;
  const done = run && `${amount(run.done)} of ${counted(Math.max(run.total, run.done), "issue")}`;
  return (
    <Panel title="Dry run" aside={run?.isOver && `The last one, by ${run.by}, triaged ${done}`}>
      {run && !run.isOver && (
        <div className="flex flex-wrap items-center gap-3">
          <progress aria-label="Progress" value={run.done} max={run.total || 1} />
          <p role="status" className="flex-1">
            Triaged {done}. Nothing is written to GitHub.
          </p>
          <ActionButton to={`${place.route}/stop`} back={back}>
            Stop
          </ActionButton>
        </div>
      )}
      {run?.modelStopped && (
        <p className="wrap-anywhere text-warn">
          The rest was triaged without the model. {visible(run.modelStopped)}
        </p>
      )}
      {isClear && <p className="text-quiet">No open issue is left to triage.</p>}
      {estimate && !isClear && (
        <>
          <p>
            Proposes labels and duplicates for {counted(estimate.open, "open issue")} that Docket has not
            dealt with. Nothing is written until you apply them.
          </p>
          <div className="grid items-center gap-x-3 gap-y-2 sm:grid-cols-[auto_1fr]">
            <ActionButton to={start} back={back} isPrimary={!run}>
              Triage from history
            </ActionButton>
            <p className="text-quiet">Free. Where the history is unsure, it proposes no label.</p>
            {estimate.model && (
              <>
                <ActionButton to={start} back={back} shown={{ withModel: "true" }}>
                  Triage with the model
                </ActionButton>
                <p className="wrap-anywhere text-quiet">
                  Up to about <strong className="text-ink">{dollars(estimate.model.usd)}</strong>, if{" "}
                  {estimate.model.name} has to decide all {counted(estimate.model.issues, "issue")} with no
                  kind label. The budget has {dollars(estimate.model.budgetUsd)} left.
                </p>
              </>
            )}
          </div>
        </>
      )}
    </Panel>
  );
}
