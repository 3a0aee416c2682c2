import { ActionButton } from "#components/action-form.tsx";
import { Panel } from "#components/panel.tsx";
import { Since } from "#components/since.tsx";
import { visible } from "#components/text.tsx";
import { counted } from "#lib/views/figures.ts";
import type { Operations } from "#lib/views/operations.ts";
import { addressOf, type OperationsQuery } from "#lib/views/query.ts";

export const operationsPath = "/console/operations";

export function Deliveries({ rows, older, query }: Operations["deliveries"] & { query: OperationsQuery }) {
  const link = (to: OperationsQuery, words: string) => (
    <a className="link" href={`${addressOf(operationsPath, to)}#deliveries`}>
      {words}
    </a>
  );
  return (
    <Panel
      title="Deliveries"
      aside={query.deliveries ? link({}, "Show all") : link({ deliveries: "failed" }, "Show only failures")}
    >
      {rows.length === 0 ? (
        <p className="text-quiet">
          {query.deliveries ? "No delivery has failed." : "GitHub has sent nothing yet."}
        </p>
      ) : (
        <ol className="compact -my-1.5 divide-y">
          {rows.map(({ id, guid, repo, event, action, outcome, hasFailed, attempts, dueAt, receivedAt }) => (
            <li
              key={id}
              className="grid grid-cols-[minmax(0,1fr)_auto_auto] items-center gap-x-3 py-1 md:grid-cols-[15rem_minmax(0,1fr)_auto_auto]"
            >
              <code title={guid} className="wrap-anywhere text-xs">
                {visible(action ? `${event}.${action}` : event)}
              </code>
              <p
                className={`wrap-anywhere max-md:order-last max-md:col-span-full ${hasFailed ? "text-bad" : "text-quiet"}`}
              >
                {repo && <span className="mr-2 text-ink">{repo}</span>}
                {visible(outcome ?? "Waiting to be handled.")}
                {hasFailed && ` (${counted(attempts, "attempt")}${dueAt ? ", with more to come" : ""})`}
              </p>
              <span className="text-quiet text-xs">
                <Since at={receivedAt} />
              </span>
              <ActionButton to={`operations/deliveries/${id}/replay`} back={addressOf(operationsPath, query)}>
                Replay
              </ActionButton>
            </li>
          ))}
        </ol>
      )}
      {older && link({ ...query, before: older }, "Older deliveries")}
    </Panel>
  );
}
