/** The labels that a case's facts call for. Status labels are output only: nothing reads them back. */
import { pathMatcher } from "#lib/cases/change-rules.ts";
import type { Facts } from "#lib/cases/facts.ts";
import type { NewIntent } from "#lib/cases/intents.ts";
import type { Run } from "#lib/cases/run.ts";
import { stageOf } from "#lib/cases/status.ts";
import { ownLabels, statusLabelKeys } from "#lib/messages/labels.ts";
import type { Place } from "./outputs.ts";

type StatusLabel = (typeof statusLabelKeys)[number];
type Change = {
  key: string;
  slot?: string;
  on: number;
  add?: string[];
  remove?: string[];
  rivals?: string[][];
};

export function labelIntents(facts: Facts, place: Place): NewIntent[] {
  const { run, stop, labelling } = facts;
  if (facts.track !== "fix") return [];
  const changes: Change[] = [
    ...facts.refusals.flatMap(({ id, on, label }) =>
      label ? [{ key: `refused-label:${id}`, on, remove: [label] }] : [],
    ),
    ...(labelling && !stop
      ? [{ key: `triage-labels:${labelling.id}`, on: place.subject, ...labelling }]
      : []),
    ...(run ? triggerChanges(facts, run, place) : []),
    ...(run || facts.intake === "ask" || facts.answers.length > 0 ? statusChanges(facts, place) : []),
  ];
  const own = stop ? [] : ownLabels(place.settings.labels);
  return changes.map(({ key, slot, on, add = [], remove = [], rivals }) => ({
    key,
    slot,
    write: { kind: "labels", on, add, remove, own, ...(rivals && { rivals }) },
    untrusted: [],
  }));
}

const threadsOf = (run: Run | undefined, { subject }: Place) => [
  ...new Set([subject, run?.pull?.number ?? subject]),
];

/** The trigger label is on for as long as the run lasts, so that there is always one to take off. */
function triggerChanges({ stop, isOneOff }: Facts, run: Run, place: Place): Change[] {
  if (isOneOff) return [];
  const { subject, settings } = place;
  const labelOf = (goal: string) => (goal === "reproduce" ? settings.labels.reproduce : settings.labels.fix);
  const attempt = run.approvals.at(-1)?.id;

  if (stop || run.ending) {
    // The one that a person took off is theirs to put back, and they may have already.
    const isGone = (on: number, goal: string) => stop?.unlabelled?.on === on && stop.unlabelled.goal === goal;
    return threadsOf(run, place).map((on) => ({
      key: `end:${attempt}:${on}`,
      on,
      remove: [...new Set(run.approvals.map(({ goal }) => goal))]
        .filter((goal) => !isGone(on, goal))
        .map(labelOf),
    }));
  }
  const unlabelled = run.approvals.filter(
    ({ via, pull }) => via !== "label" || (pull && pull.number !== subject),
  );
  return [
    ...unlabelled.map(({ id, goal }) => ({ key: `trigger:${id}`, on: subject, add: [labelOf(goal)] })),
    ...(run.pull?.isOwn
      ? [
          { key: `pull-trigger:${attempt}`, on: run.pull.number, add: [settings.labels.fix] },
          { key: `areas:${run.published?.id}`, on: run.pull.number, add: areaLabels(run, place) },
        ]
      : []),
  ];
}

function statusChanges(facts: Facts, place: Place): Change[] {
  const { run } = facts;
  const status = stageOf(facts);
  const trial = run?.pull?.trial;
  const holds: Record<StatusLabel, boolean> = {
    reproduced: run?.reproduction !== undefined && status !== "skipped",
    notReproduced: status === "not-reproduced",
    skipped: status === "skipped",
    failed: status === "handed-off",
    awaitingReporter: status === "awaiting-reporter" || (trial?.answers.length === 0 && !run?.ending),
    verified: trial?.confirmed !== undefined && trial.confirmed === run?.head?.commit,
  };
  const isWanted = (key: StatusLabel) => holds[key] && status !== "cancelled";
  const names = (wanted: boolean) =>
    statusLabelKeys.filter((key) => isWanted(key) === wanted).map((key) => place.settings.labels[key]);
  return threadsOf(run, place).map((on) => ({
    key: `status:${on}:${facts.lastEventId}`,
    slot: `status:${on}`,
    on,
    add: names(true),
    remove: names(false),
  }));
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
