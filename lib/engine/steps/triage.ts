import type { Intake } from "#lib/cases/events.ts";
import { type NewEvent, readFacts } from "#lib/cases/log.ts";
import { messageOf } from "#lib/config/log.ts";
import { BudgetSpent } from "#lib/costs/ledger.ts";
import { lastChanges } from "#lib/github/label-changes.ts";
import { openedAt } from "#lib/history/knowledge.ts";
import { indexIssues } from "#lib/history/recall.ts";
import type { Triage } from "#lib/triage/triage.ts";
import { hasRoomToday, intakeFor, intakeKey } from "../intake.ts";
import type { Step, StepContext } from "../step.ts";
import { openTriager } from "../triager.ts";
import { modelFor, modelName } from "./model.ts";

export const triage: Step = {
  limit: {
    tries: 3,
    giveUp: (error, { facts }) =>
      facts.run
        ? { type: "handed-off", cause: "error", detail: messageOf(error) }
        : { type: "triage-skipped", cause: error instanceof BudgetSpent ? "budget" : "failed" },
  },
  async run(context) {
    const { docket, row, facts, forge, settings, commit } = context;
    const { repositoryId, subject: number } = row;
    const report = facts.run?.report ?? facts.report;
    const createdAt = await openedAt(docket.db, repositoryId, number);
    await indexIssues(docket.db, repositoryId, "newest");

    const triager = await openTriager(docket.db, repositoryId, forge, settings);
    const body = [report.body, ...facts.answers].join("\n\nThe reporter added:\n\n");
    const { triage, labelling } = await triager(
      { number, createdAt, title: report.title, body, chosen: await chosenLabels(context) },
      modelName(context, "triage") ? { generate: modelFor(context, "triage") } : undefined,
    );
    const intake = await intakeOf(triage, context);
    const triaged = { type: "triaged", triage, labelling, seen: facts.lastEventId } as const;

    await commit({
      async also(tx): Promise<NewEvent[]> {
        if (intake !== "work") return [{ ...triaged, intake }];
        // An edit or a maintainer may have come first.
        const now = await readFacts(tx, row.id);
        if (now.run || now.editId > facts.lastEventId) return [triaged];
        if (!(await hasRoomToday(tx, repositoryId, report.author, settings)))
          return [{ ...triaged, intake: "full" }];
        const approval = { goal: settings.intake.goal, by: "Docket", at: facts.reportAt, report };
        return [
          { ...triaged, intake },
          { key: intakeKey(report.author), type: "approved", via: "intake", ...approval },
        ];
      },
    });
  },
};

/** A template applies its labels in the reporter's name, and those decide nothing. */
async function chosenLabels({ facts, forge }: StepContext): Promise<string[]> {
  const changes = facts.issue ? await forge.labelChanges(facts.issue) : [];
  return [...lastChanges(changes).values()].flatMap(({ name, isAdded, isBot, by }) =>
    isAdded && !isBot && by !== facts.report.author ? name : [],
  );
}

async function intakeOf(triage: Triage, context: StepContext): Promise<Intake | undefined> {
  const { facts, forge, settings } = context;
  const { auto, maintainers } = settings.intake;
  if (!auto || !modelName(context, "author")) return;
  if (facts.run || facts.confidential || facts.isOneOff || facts.isBacklog) return;
  if (!maintainers && (await forge.canWrite({ login: facts.report.author }))) return;
  if (!facts.issue || !(await forge.issue(facts.issue))?.isOpen) return;
  return intakeFor(triage, facts, settings);
}
