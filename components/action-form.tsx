import type { ReactNode } from "react";
import type { ActionName, Decision } from "#lib/views/decision.ts";

type Props = {
  caseId: number;
  action: ActionName;
  /** What the page showed, so that the action is refused if that has changed. */
  shown?: Record<string, string | number>;
  back?: string | undefined;
  className?: string;
  children: ReactNode;
};

export const casePath = (caseId: number) => `/console/cases/${caseId}`;

export function ActionForm({ caseId, action, shown = {}, back = casePath(caseId), ...rest }: Props) {
  const target = `/api/ops/cases/${caseId}/${action}?${new URLSearchParams({ back })}`;
  return (
    <form method="post" action={target} className={rest.className}>
      {Object.entries(shown).map(([name, value]) => (
        <input key={name} type="hidden" name={name} value={value} />
      ))}
      {rest.children}
    </form>
  );
}

type ApproveProps = { caseId: number; decision: Decision; back?: string; isPrimary?: boolean };

export function ApproveButton({ caseId, decision, back, isPrimary }: ApproveProps) {
  return (
    <ActionForm caseId={caseId} action="approve" shown={{ reportHash: decision.reportHash }} back={back}>
      <button
        type="submit"
        title={decision.isRetry ? "Go on from where the case stopped" : "Let Docket work on this report"}
        className={isPrimary ? "button button-primary" : "button"}
      >
        {decision.isRetry ? "Retry" : "Approve"}
      </button>
    </ActionForm>
  );
}
