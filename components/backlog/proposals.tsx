import { ActionForm } from "#components/action-form.tsx";
import { Badge } from "#components/badges.tsx";
import { Fold, Panel } from "#components/panel.tsx";
import { Untrusted, visible, Words } from "#components/text.tsx";
import { type Backlog, shelves } from "#lib/views/backlog.ts";
import { amount, counted, percent } from "#lib/views/figures.ts";
import type { Place } from "./place.ts";

type Review = NonNullable<Backlog["review"]>;

const words = {
  changes: { tab: "Labels and duplicates", none: "No label or duplicate is waiting for a decision." },
  work: { tab: "Bugs and tasks", none: "No bug or task is waiting for an approval." },
  vulnerabilities: { tab: "Suspected vulnerabilities", none: "No open issue reads like a vulnerability." },
};

export function Proposals({ review, place }: { review: Review; place: Place }) {
  const { shelf, counts, proposals, next } = review;
  const decision = (value: string, label: string, isPrimary = false) => (
    <button
      type="submit"
      name="decision"
      value={value}
      className={isPrimary ? "button button-primary" : "button"}
    >
      {label}
    </button>
  );
  const waiting =
    counts.accepted > 0 && `${counted(counts.accepted, "issue")} being applied, at GitHub's pace`;
  return (
    <Panel title="Proposals" aside={waiting}>
      <nav aria-label="Proposals by kind" className="flex flex-wrap gap-x-4 gap-y-1">
        {shelves.map((each) => (
          <a
            key={each}
            href={place.addressOf({ shelf: each })}
            aria-current={each === shelf ? "page" : undefined}
            className="border-transparent border-b-2 py-1 text-quiet hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
          >
            {words[each].tab} <span className="text-quiet text-xs">{amount(counts[each])}</span>
          </a>
        ))}
      </nav>
      {proposals.length === 0 ? (
        <p className="py-6 text-center text-quiet">{words[shelf].none}</p>
      ) : (
        <ActionForm to={`${place.route}/decide`} back={place.addressOf({})} className="flex flex-col gap-3">
          <ul className="divide-y border-y">
            {proposals.map((proposal) => (
              <Row
                key={`${shelf} ${proposal.number}`}
                proposal={proposal}
                isChosen={shelf === "changes"}
                place={place}
              />
            ))}
          </ul>
          <div className="flex flex-wrap items-center gap-2">
            {shelf === "changes" && decision("apply", "Apply selected", true)}
            {shelf === "changes" && next && decision("apply-all", `Apply all ${amount(counts.changes)}`)}
            {shelf === "work" && decision("approve", "Approve fixes for selected", true)}
            {shelf === "vulnerabilities" && decision("apply", "Move selected to the inbox", true)}
            {decision("dismiss", "Dismiss selected")}
            {next && (
              <a className="link ml-auto" href={place.addressOf({ below: next })}>
                Older issues
              </a>
            )}
          </div>
        </ActionForm>
      )}
    </Panel>
  );
}

function Row({
  proposal,
  isChosen,
  place,
}: {
  proposal: Review["proposals"][number];
  isChosen: boolean;
  place: Place;
}) {
  const { number, title, body, add, triage } = proposal;
  const { kind, confidence, source, isSure, duplicate } = triage;
  const issue = (number: number) => (
    <a className="link" href={`${place.webUrl}/issues/${number}`}>
      #{number}
    </a>
  );
  return (
    <li className="flex gap-3 py-2">
      <input
        type="checkbox"
        name="issue"
        value={number}
        defaultChecked={isChosen}
        aria-label={`Select #${number}`}
        className="mt-1 size-4 shrink-0 accent-accent"
      />
      <div className="flex min-w-0 flex-1 flex-col gap-1">
        <Fold
          summary={
            <span className="wrap-anywhere font-medium">
              <Words>{title}</Words>
            </span>
          }
        >
          <Untrusted>{body || "The issue has no text."}</Untrusted>
        </Fold>
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1 pl-5 text-quiet text-xs">
          {issue(number)}
          {isSure && (
            <span>
              {source === "people"
                ? `labelled as ${kind}`
                : `${kind}, ${percent(confidence)} by the ${source}`}
            </span>
          )}
          {add.map((label) => (
            <Badge key={label} tone="good">{`+ ${visible(label)}`}</Badge>
          ))}
          {duplicate && (
            <span>
              duplicate of {issue(duplicate.number)} ({duplicate.fixedBy ? "fixed" : duplicate.state})
            </span>
          )}
        </p>
      </div>
    </li>
  );
}
