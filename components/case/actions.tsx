import { ActionButton, ActionForm } from "#components/action-form.tsx";
import type { ActionName, Decision } from "#lib/views/decision.ts";

type Props = { id: number; decision: Decision; back: string; isPrimary?: boolean };

/** The buttons for whatever a maintainer can decide about a case now. Held writes have their own. */
export function CaseActions({ id, decision, back, isPrimary }: Props) {
  const { actions, reportHash, candidateId, commit, isBudgetSpent, hasOnlyReproduced } = decision;
  const has = (name: ActionName) => actions.includes(name);
  const to = (name: ActionName) => ({ to: `cases/${id}/${name}`, back });
  const main = { isPrimary: isPrimary && !isBudgetSpent, shown: { reportHash } };
  return (
    <div className="flex flex-wrap gap-2">
      {has("publish") && candidateId && (
        <ActionButton {...to("publish")} isPrimary={isPrimary} shown={{ candidateId }}>
          {`Publish candidate ${candidateId}`}
        </ActionButton>
      )}
      {isBudgetSpent && <BudgetForm id={id} decision={decision} back={back} isPrimary={isPrimary} />}
      {has("approve") && hasOnlyReproduced && (
        <ActionButton {...to("approve")} shown={{ reportHash }} title="Let Docket go on to a pull request">
          Fix it
        </ActionButton>
      )}
      {has("retry") ? (
        <ActionButton {...to("retry")} {...main} shortcut="a" title="Let Docket try again">
          Retry
        </ActionButton>
      ) : (
        has("approve") && (
          <ActionButton {...to("approve")} {...main} shortcut="a" title="Let Docket work on this report">
            Approve
          </ActionButton>
        )
      )}
      {has("waive") && commit && (
        <ActionButton {...to("waive")} shown={{ commit }} title="Let this commit be ready without a proof">
          Waive the proof
        </ActionButton>
      )}
      {has("cancel") && (
        <ActionButton {...to("cancel")} shortcut="Shift+C" title="End the case. The issue stays open">
          Cancel case
        </ActionButton>
      )}
    </div>
  );
}

export function BudgetForm({ id, decision: { raisedUsd }, back, isPrimary }: Props) {
  return (
    <ActionForm to={`cases/${id}/budget`} back={back} shown={{ raisedUsd }} className="flex gap-2">
      <label className="flex items-center gap-1.5">
        <span className="whitespace-nowrap text-quiet">Add $</span>
        <input
          type="number"
          name="usd"
          required
          min={0.01}
          max={10_000}
          step={0.01}
          defaultValue={5}
          className="field w-20"
        />
      </label>
      <button type="submit" className={isPrimary ? "button button-primary" : "button"}>
        Raise budget
      </button>
    </ActionForm>
  );
}
