import type { Duplicate, Triage } from "#lib/triage/triage.ts";
import { percent } from "#lib/views/figures.ts";

const sources: Record<Triage["source"], string> = {
  people: "a person's label",
  history: "the repository's history",
  model: "the model",
  wording: "its wording alone",
};

const states: Record<Duplicate["state"], string> = {
  open: "is open",
  completed: "was completed",
  closed: "was closed",
};

/** Where a triage came from, and the earlier issues that are like it. `url` is the issue's own. */
export function TriageGrounds({ triage, url }: { triage: Triage; url: string }) {
  const { source, confidence, duplicate } = triage;
  const similar = triage.similar.filter((number) => number !== duplicate?.number).slice(0, 5);
  const link = (number: number) => (
    <a key={number} className="link ml-1" href={url.replace(/\d+$/, String(number))}>{`#${number}`}</a>
  );
  return (
    <p className="flex flex-wrap gap-x-3 text-quiet text-xs">
      <span>{`The kind is from ${sources[source]}${["history", "model"].includes(source) ? `, ${percent(confidence)} sure` : ""}.`}</span>
      {duplicate && (
        <span>
          It may repeat{link(duplicate.number)}, which {states[duplicate.state]}.
        </span>
      )}
      {similar.length > 0 && <span>Similar:{similar.map(link)}</span>}
    </p>
  );
}
