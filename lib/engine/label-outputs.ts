/** The labels that a case's facts call for. Status labels are output only: nothing reads them back. */
import { pathMatcher } from "#lib/cases/change-rules.ts";
import type { Facts } from "#lib/cases/facts.ts";
import type { NewIntent } from "#lib/cases/intents.ts";
import type { Run } from "#lib/cases/run.ts";
import { statusOf } from "#lib/cases/status.ts";
import { ownLabels, statusLabelKeys } from "#lib/messages/labels.ts";
import type { Place } from "./outputs.ts";

type StatusLabel = (typeof statusLabelKeys)[number];

export function labelIntents(facts: Facts, place: Place): NewIntent[] {
  const { subject, settings } = place;
  const { labels } = settings;
  const { run } = facts;
  const change = (
    key: string,
    on: number,
    { add = [], remove = [] }: { add?: string[]; remove?: string[] },
  ) => ({
    key,
    write: { kind: "labels" as const, on, add, remove, own: facts.stop ? [] : ownLabels(labels) },
    untrusted: [],
  });

  const intents: NewIntent[] = facts.refusals.flatMap(({ id, on, label }) =>
    label ? [change(`refused-label:${id}`, on, { remove: [label] })] : [],
  );
  if (facts.triage && !facts.stop)
    intents.push(change("triage-labels", subject, { add: facts.triageLabels }));
  if (!run) return intents;

  // The trigger label is on for as long as the run lasts, so that there is always one to take off.
  const triggers = [...new Set(run.approvals.map(({ goal }) => goal))].filter(
    (goal) => goal !== facts.stop?.unlabelled,
  );
  const trigger = (goal: string) => (goal === "reproduce" ? labels.reproduce : labels.fix);
  const places = run.pull ? [subject, run.pull.number] : [subject];
  if (facts.stop || run.ending) {
    const remove = triggers.map(trigger);
    intents.push(change(`end:${run.id}`, subject, { remove }));
    if (facts.stop && run.pull)
      intents.push(change(`end-pull:${run.id}`, run.pull.number, { remove: [labels.fix] }));
  } else {
    for (const { id, goal, via } of run.approvals) {
      if (via !== "label") intents.push(change(`trigger:${id}`, subject, { add: [trigger(goal)] }));
    }
    if (run.pull) {
      const add = [labels.fix, ...areaLabels(run, place)];
      intents.push(change(`pull-labels:${run.published?.id}`, run.pull.number, { add }));
    }
  }

  const wanted = statusLabels(facts, run);
  const [add, remove] = [wanted, statusLabelKeys.filter((key) => !wanted.includes(key))].map((keys) =>
    keys.map((key) => labels[key]),
  );
  for (const on of places) {
    intents.push({
      ...change(`status:${on}:${facts.lastEventId}`, on, { add, remove }),
      slot: `status:${on}`,
    });
  }
  return intents;
}

function statusLabels(facts: Facts, run: Run): StatusLabel[] {
  const status = statusOf(facts);
  if (status === "cancelled") return [];
  const holds: Record<StatusLabel, boolean> = {
    reproduced: run.reproduction !== undefined && status !== "skipped",
    notReproduced: status === "not-reproduced",
    skipped: status === "skipped",
    failed: status === "handed-off",
    awaitingReporter: status === "awaiting-reporter",
  };
  return statusLabelKeys.filter((key) => holds[key]);
}

/** By the patterns in the settings. Without any, by a label that is named like a changed folder. */
function areaLabels({ published }: Run, { settings }: Place): string[] {
  const paths = published?.paths ?? [];
  const areas = Object.entries(settings.areas);
  if (areas.length)
    return areas.filter(([, patterns]) => paths.some(pathMatcher(patterns))).map(([label]) => label);
  const folders = new Set(paths.flatMap((path) => path.split("/").slice(0, -1)));
  return [...folders].flatMap((folder) => ["area: ", "area:", "area/"].map((prefix) => prefix + folder));
}
