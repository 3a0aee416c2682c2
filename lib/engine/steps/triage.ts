import { messageOf } from "#lib/config/log.ts";
import { BudgetSpent } from "#lib/costs/ledger.ts";
import { labelsFor, possibleAreas } from "#lib/triage/labels.ts";
import { triageIssue } from "#lib/triage/triage.ts";
import type { Step } from "../step.ts";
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
    const { facts, forge, settings, commit } = context;
    if (!modelName(context, "triage"))
      return commit({ events: [{ type: "triage-skipped", cause: "no-model" }] });

    const own = Object.values(settings.labels);
    const labels = (await forge.labels()).filter(({ name }) => !own.includes(name));
    const named = labels.filter(({ name }) => Object.hasOwn(settings.areas, name));
    const areas = named.length ? named : possibleAreas(labels);
    const triage = await triageIssue(modelFor(context, "triage"), facts.run?.report ?? facts.report, areas);
    const names = labels.map(({ name }) => name);
    await commit({
      events: [{ type: "triaged", triage, labels: labelsFor(triage, names), seen: facts.lastEventId }],
    });
  },
};
