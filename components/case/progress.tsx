import { Panel } from "#components/panel.tsx";
import { Since } from "#components/since.tsx";
import { visible } from "#components/text.tsx";
import type { CaseView } from "#lib/views/case.ts";

export function Plan({ steps }: { steps: CaseView["plan"] }) {
  if (steps.length === 0) return null;
  return (
    <Panel title="Plan" aside={`${steps.filter(({ done }) => done).length} of ${steps.length}`}>
      <ol className="flex flex-col gap-1.5">
        {[...steps.entries()].map(([place, { text, done }]) => (
          <li key={place} className="wrap-anywhere flex gap-2">
            <span
              role="img"
              aria-label={done ? "Done" : "To do"}
              className={`w-3 shrink-0 ${done ? "text-good" : "text-quiet"}`}
            >
              {done ? "✓" : "○"}
            </span>
            {visible(text)}
          </li>
        ))}
      </ol>
    </Panel>
  );
}

export function Timeline({ events }: { events: CaseView["timeline"] }) {
  return (
    <Panel title="Timeline">
      <ol className="flex flex-col gap-2 text-xs">
        {events.map(({ id, words, at }) => (
          <li key={id} className="flex justify-between gap-3">
            <span className="wrap-anywhere">{visible(words)}</span>
            <span className="text-quiet">
              <Since at={at} />
            </span>
          </li>
        ))}
      </ol>
    </Panel>
  );
}
