import { Panel } from "#components/panel.tsx";
import { Since } from "#components/since.tsx";
import { visible } from "#components/text.tsx";
import type { Condition } from "#lib/cases/readiness.ts";
import type { CaseView } from "#lib/views/case.ts";

const marks = {
  done: { sign: "✓", words: "Done", colour: "text-good" },
  open: { sign: "○", words: "Not yet", colour: "text-quiet" },
  blocked: { sign: "✕", words: "Blocked", colour: "text-bad" },
};

function Item({ mark, text }: { mark: typeof marks.done; text: string }) {
  return (
    <li className="wrap-anywhere flex gap-2">
      <span role="img" aria-label={mark.words} className={`w-3 shrink-0 ${mark.colour}`}>
        {mark.sign}
      </span>
      {visible(text)}
    </li>
  );
}

export function Readiness({ readiness }: { readiness: NonNullable<CaseView["readiness"]> }) {
  return (
    <Panel title="Readiness">
      <Conditions conditions={readiness.conditions} />
    </Panel>
  );
}

export function Conditions({ conditions }: { conditions: Condition[] }) {
  const markOf = { met: marks.done, waiting: marks.open, blocked: marks.blocked };
  return (
    <ul className="flex flex-col gap-1.5">
      {conditions.map(({ state, words, names }) => (
        <Item
          key={words}
          mark={markOf[state]}
          text={names.length ? `${words}: ${names.join(", ")}` : words}
        />
      ))}
    </ul>
  );
}

export function Plan({ steps }: { steps: CaseView["plan"] }) {
  if (steps.length === 0) return null;
  return (
    <Panel title="Plan" aside={`${steps.filter(({ done }) => done).length} of ${steps.length}`}>
      <Steps steps={steps} />
    </Panel>
  );
}

export function Steps({ steps }: { steps: CaseView["plan"] }) {
  return (
    <ol className="flex flex-col gap-1.5">
      {[...steps.entries()].map(([place, { text, done }]) => (
        <Item key={place} mark={done ? marks.done : marks.open} text={text} />
      ))}
    </ol>
  );
}

/** A busy case's page is rendered again every few seconds. */
const mostEvents = 300;

export function Timeline({ events }: { events: CaseView["timeline"] }) {
  return (
    <Panel
      title="Timeline"
      aside={events.length > mostEvents && `The last ${mostEvents} of ${events.length}`}
    >
      <ol className="flex flex-col gap-1">
        {events.slice(-mostEvents).map(({ id, words, at }) => (
          <li key={id} className="flex justify-between gap-3">
            <span className="wrap-anywhere">{visible(words)}</span>
            <span className="text-quiet text-xs leading-5">
              <Since at={at} />
            </span>
          </li>
        ))}
      </ol>
    </Panel>
  );
}
