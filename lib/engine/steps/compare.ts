import { compareWithReport } from "#lib/author/comparison.ts";
import { readCandidate } from "#lib/cases/candidates.ts";
import { readLog } from "#lib/cases/log.ts";
import type { Run } from "#lib/cases/run.ts";
import type { Submission } from "#lib/cases/submission.ts";
import { BudgetSpent } from "#lib/costs/ledger.ts";
import type { Step } from "../step.ts";
import { modelFor } from "./model.ts";

/** A reading that cannot be had counts as a doubt. Either way it never changes the verdict. */
export const compare = ({ report }: Run, { id: candidateId, proof }: Submission): Step => ({
  limit: {
    tries: 4,
    giveUp: (error) =>
      error instanceof BudgetSpent
        ? { type: "budget-spent", scope: error.scope }
        : { type: "compared", candidateId, doubt: "The test could not be compared with the report." },
  },
  async run(context) {
    const { docket, row, commit } = context;
    if (!proof) throw new Error(`Candidate ${candidateId} has no proof to compare.`);
    const { patch } = await readCandidate(docket.db, candidateId);
    const thread = (await readLog(docket.db, row.id)).flatMap((event) =>
      event.type === "commented" ? [event.body] : [],
    );
    const doubt = await compareWithReport(modelFor(context, "comparison"), {
      report,
      thread,
      proof,
      patch: patch.toString(),
    });
    await commit({ events: [{ type: "compared", candidateId, doubt }] });
  },
});
