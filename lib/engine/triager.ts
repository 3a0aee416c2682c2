/** Triage in one repository, for a new issue and for the backlog alike. */
import type { Db } from "#db/connect.ts";
import type { Labelling } from "#lib/cases/events.ts";
import type { Settings } from "#lib/config/settings.ts";
import type { Forge } from "#lib/github/forge.ts";
import { consultHistory } from "#lib/history/knowledge.ts";
import { recall } from "#lib/history/recall.ts";
import type { Generate } from "#lib/models/generate.ts";
import type { Issue } from "#lib/triage/issue.ts";
import type { LabelKinds } from "#lib/triage/label-kinds.ts";
import { labelsFor } from "#lib/triage/labelling.ts";
import { possibleAreas } from "#lib/triage/labels.ts";
import { settledKind, type Triage, triageIssue } from "#lib/triage/triage.ts";

export type Triager = (
  issue: Issue & { chosen: string[] },
  model?: { generate: Generate; onlyIfUnsure?: boolean },
) => Promise<{ triage: Triage; labelling: Labelling }>;

export async function openTriager(
  db: Db,
  repositoryId: number,
  forge: Forge,
  settings: Settings,
): Promise<Triager> {
  const recalled = await recall(db, repositoryId);
  const { labelKinds } = recalled.lesson;
  const { names, areas } = await labelsInUse(forge, settings, labelKinds);

  return async (issue, model) => {
    const knowledge = {
      ...(await consultHistory(db, repositoryId, recalled, { ...issue, wantsExamples: !!model })),
      areas,
      leastConfidence: settings.triage.confidence,
    };
    const generate = model?.onlyIfUnsure && settledKind(knowledge) ? undefined : model?.generate;
    const triage = await triageIssue(issue, knowledge, generate);
    return { triage, labelling: labelsFor(triage, names, labelKinds) };
  };
}

/** The repository's labels without Docket's own, and those of them that can be an issue's area. */
export async function labelsInUse(forge: Forge, settings: Settings, labelKinds: LabelKinds) {
  const own = Object.values(settings.labels);
  const labels = (await forge.labels()).filter(({ name }) => !own.includes(name));
  const named = labels.filter(({ name }) => Object.hasOwn(settings.areas, name));
  return {
    names: labels.map(({ name }) => name),
    areas: named.length ? named : possibleAreas(labels).filter(({ name }) => !labelKinds.has(name)),
  };
}
