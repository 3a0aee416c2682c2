import { Badge } from "#components/badges.tsx";
import { Fold, Panel } from "#components/panel.tsx";
import { Since } from "#components/since.tsx";
import { Output, visible } from "#components/text.tsx";
import type { Tone } from "#components/tones.ts";
import type { IntentState } from "#lib/cases/intents.ts";
import { maxWrites, type WriteView } from "#lib/views/writes.ts";

const states: Partial<Record<IntentState, { words: string; tone?: Tone }>> = {
  claimed: { words: "sending" },
  unsure: { words: "may have been sent", tone: "warn" },
  recorded: { words: "recorded, not sent", tone: "warn" },
  failed: { words: "failed", tone: "bad" },
  void: { words: "dropped" },
};

export function Writes({ writes }: { writes: WriteView[] }) {
  return (
    <Panel title="Writes" aside={writes.length === maxWrites && `The last ${maxWrites}`}>
      {writes.length === 0 ? (
        <p className="text-quiet">Docket has written nothing to GitHub.</p>
      ) : (
        <ol>
          {writes.map((write) => (
            <Write key={write.id} write={write} />
          ))}
        </ol>
      )}
    </Panel>
  );
}

function Write({ write: { words, state, at, text, error } }: { write: WriteView }) {
  const summary = (
    <>
      <span className="mr-auto truncate">{visible(words)}</span>
      <Badge tone={states[state]?.tone}>{states[state]?.words ?? state}</Badge>
      <span className="w-14 shrink-0 text-right text-quiet text-xs max-sm:hidden">
        <Since at={at} />
      </span>
    </>
  );
  return (
    <li className="py-px">
      <Fold summary={summary}>
        {error && <p className="wrap-anywhere text-bad">{visible(error)}</p>}
        <Output>{text}</Output>
      </Fold>
    </li>
  );
}
