/** Which of a repository's labels mean which kind: by name, or else by how the issues that carry one read. */
import { linesOf, textOf } from "./body.ts";
import { type Boilerplate, ownLines } from "./boilerplate.ts";
import { mapGently } from "./breathe.ts";
import { cueScores, cuesIn } from "./cues.ts";
import type { LabelledIssue } from "./issue.ts";
import { bestKind, type Kind, kinds } from "./kinds.ts";
import { isDecision, kindNamedBy } from "./labels.ts";

/** Of those that mean one kind, the most used comes first, and those that name it before the rest. */
export type LabelKinds = ReadonlyMap<string, Kind>;

export async function learnLabelKinds(
  history: LabelledIssue[],
  boilerplate: Boilerplate,
): Promise<LabelKinds> {
  const labelKinds = new Map<string, Kind>();
  const uses = history.flatMap((issue) => [...new Set(issue.labels)].map((label) => ({ label, issue })));
  const carriers = [...Map.groupBy(uses, ({ label }) => label)]
    .map(([label, used]) => ({
      label,
      issues: used.map(({ issue }) => issue),
    }))
    .sort((one, other) => other.issues.length - one.issues.length);
  for (const { label } of carriers) {
    const kind = kindNamedBy(label);
    if (kind) labelKinds.set(label, kind);
  }

  // An issue has one kind, so a label that often stands beside a kind's label is something else, such as an area.
  const standsAlone = ({ issues }: { issues: LabelledIssue[] }) =>
    issues.filter(({ labels }) => labels.some((label) => labelKinds.has(label))).length < issues.length / 10;
  const unknown = carriers.filter((carrier) => !isDecision(carrier.label) && standsAlone(carrier));
  if (unknown.length === 0) return labelKinds;

  const sounds = new Map(await mapGently(history, (issue) => [issue, soundOf(issue, boilerplate)] as const));
  const everywhere = tally([...sounds.values()]);
  const candidates = unknown.flatMap(({ label, issues }) => {
    const others = history.length - issues.length;
    const leads = tally(issues.map((issue) => sounds.get(issue))).map(
      (count, k) => count / issues.length - ((everywhere[k] ?? 0) - count) / others,
    );
    const lead = Math.max(...leads);
    const evidence = lead / (0.5 * Math.sqrt(1 / issues.length + 1 / others));
    return others > 0 && lead >= 0.2 && evidence >= 2.5
      ? { label, issues, evidence, kind: bestKind(leads) }
      : [];
  });
  for (const candidate of candidates.sort((one, other) => other.evidence - one.evidence)) {
    if (standsAlone(candidate)) labelKinds.set(candidate.label, candidate.kind);
  }
  return labelKinds;
}

/** Nothing if the labels disagree. A label that names a kind outranks one that was inferred. */
export function kindFromLabels(labels: string[], labelKinds: LabelKinds): Kind | undefined {
  const named = labels.filter((label) => kindNamedBy(label));
  const [kind, another] = new Set(
    (named.length > 0 ? named : labels).flatMap((label) => kindNamedBy(label) ?? labelKinds.get(label) ?? []),
  );
  return another ? undefined : kind;
}

function soundOf({ title, body }: LabelledIssue, boilerplate: Boilerplate): Kind {
  const prose = textOf(ownLines(linesOf(body), boilerplate), "prose");
  return bestKind(cueScores(cuesIn(title, prose.slice(0, 3000))));
}

const tally = (sounds: (Kind | undefined)[]) =>
  kinds.map((kind) => sounds.filter((sound) => sound === kind).length);
