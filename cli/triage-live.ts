/** `docket triage` on an issue that is on GitHub, with the user's own token. */
import { settingsOf } from "#lib/cases/repositories.ts";
import { readEnv } from "#lib/config/env.ts";
import { printable } from "#lib/config/printable.ts";
import { labelsInUse } from "#lib/engine/triager.ts";
import type { Forge } from "#lib/github/forge.ts";
import { type ReadIssue, readIssuePage } from "#lib/github/past-issues.ts";
import { runCase } from "#lib/local/case.ts";
import { parseIssueName, readLiveIssue } from "#lib/local/live-issue.ts";
import type { Issue, LabelledIssue } from "#lib/triage/issue.ts";
import { labelsFor } from "#lib/triage/labelling.ts";
import { triageIssue } from "#lib/triage/triage.ts";
import { say, withMachine } from "./local-case.ts";
import type { Assessed } from "./triage.ts";

/** Twenty requests. A longer history can be given as a file. */
const mostIssues = 1000;

export async function triageLive(
  text: string,
  options: { history: LabelledIssue[] | undefined; apply: boolean | undefined },
  assess: (history: LabelledIssue[], issue: Issue) => Promise<Assessed>,
): Promise<void> {
  const env = readEnv();
  const name = parseIssueName(text, env);
  if (!name)
    throw new Error("Give --issue as owner/repo#N or as the issue's address. For a file, use --issues.");
  const live = await readLiveIssue(env, name);
  const { forge, number, report } = live;
  if (live.at && "upstream" in live.at)
    throw new Error(`That is a fork. Name the issue as ${live.at.upstream}.`);

  const repository = await forge.describe();
  const { settings, error } = settingsOf(repository);
  if (error) throw new Error(error);
  const read = options.history ? [] : await readHistory(forge);
  const { lesson, results } = await assess(options.history ?? read, { ...report, number });
  const [assessment] = results;
  if (!assessment) return;

  const repeated = assessment.duplicate?.number;
  const known = read.find((issue) => issue.number === repeated);
  const state = known?.state ?? (repeated && (await forge.issue(repeated))?.isOpen ? "open" : "closed");
  const { names, areas } = await labelsInUse(forge, settings, lesson.labelKinds);
  const triage = await triageIssue(report, {
    assessment,
    areas,
    chosenKind: undefined,
    examples: [],
    duplicate: repeated ? { number: repeated, state, fixedBy: known?.fixedBy ?? undefined } : undefined,
    leastConfidence: settings.triage.confidence,
  });
  const labelling = labelsFor(triage, names, lesson.labelKinds);
  const writes = [
    ...labelling.add.map((label) => `the label ${JSON.stringify(label)}`),
    ...(repeated ? ["a comment"] : []),
  ];
  if (triage.vulnerability) return say("It may report a vulnerability, so there is nothing to apply.");
  if (writes.length === 0) return say("Nothing is sure enough to apply.");
  if (!options.apply) return say(printable(`Nothing was written. --apply would add ${writes.join(", ")}.`));
  if (settings.dryRun)
    throw new Error("The repository's settings ask for a dry run, so nothing was written.");

  const thread = [{ type: "triaged", triage, labelling, isBacklog: true, seen: 0 } as const];
  const { failure } = await withMachine(env, repository.cloneUrl, (machine) =>
    runCase(machine, { ...live, thread }, "triage"),
  );
  if (failure) throw new Error(failure);
  const now = (await forge.issue(number))?.labels ?? [];
  say(printable(`Applied. Its labels are now: ${now.join(", ") || "none"}.`));
}

async function readHistory({ connect }: Forge): Promise<ReadIssue[]> {
  const issues: ReadIssue[] = [];
  let cursor: string | undefined;
  do {
    const page = await readIssuePage(connect, { cursor });
    issues.push(...page.issues);
    cursor = page.cursor;
    if (cursor) say(`Fetched ${issues.length} issues.`);
  } while (cursor && issues.length < mostIssues);
  return issues;
}
