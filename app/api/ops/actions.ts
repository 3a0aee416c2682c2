/** What the console can do to a case, by name. The pages' forms and the JSON API both end here. */
import { z } from "zod";
import type { CaseRow } from "#db/schema.ts";
import type { Goal } from "#lib/cases/events.ts";
import type { Facts } from "#lib/cases/facts.ts";
import { readFacts } from "#lib/cases/log.ts";
import { findRepository } from "#lib/cases/repositories.ts";
import { approve, cancel, decideHold, instruct, raiseBudget, release, waive } from "#lib/intake/actions.ts";
import { retryNow } from "#lib/intake/retries.ts";
import type { Docket } from "#lib/runtime.ts";
import { type ActionName, actionsFor, hasOnlyReproduced, reportHash } from "#lib/views/decision.ts";
import { number } from "./context.ts";

type Target = { docket: Docket; row: CaseRow; by: string };

/** `run` gives the words for the audit log, or false if it did nothing. */
export type Action<Input> = {
  name: ActionName;
  schema: z.ZodType<Input>;
  run(target: Target, input: Input): Promise<string | false>;
};

function action<Input>(
  name: ActionName,
  schema: z.ZodType<Input>,
  act: (target: Target, input: Input, facts: Facts) => Promise<string | false>,
): Action<Input> {
  async function run(target: Target, input: Input) {
    const facts = await readFacts(target.docket.db, target.row.id);
    return actionsFor(facts, target.row).includes(name) && act(target, input, facts);
  }
  return { name, schema, run };
}

const text = z.string({ error: "expected text" });
const shownReport = z.object({ reportHash: text.optional() });

/** An edit after the maintainer read the report must not ride on their approval. */
async function approveAsShown({ docket, row, by }: Target, shown: string | undefined, goal?: Goal) {
  const repository = await findRepository(docket.db, row.repositoryId);
  if (!repository || !(await docket.forge(repository).issue(row.subject))?.isOpen) return false;
  // Someone else may have acted while GitHub answered.
  const facts = await readFacts(docket.db, row.id);
  if (shown !== undefined && shown !== reportHash(facts)) return false;
  return approve(docket, row.id, { by, via: "console", report: facts.report, goal });
}

export const approval = action(
  "approve",
  shownReport,
  async (target, shown, facts) =>
    (await approveAsShown(target, shown.reportHash)) &&
    (facts.run && !hasOnlyReproduced(facts) ? "retried the case" : "approved: fix"),
);

export const actions: Action<unknown>[] = [
  approval,

  action("retry", shownReport, async (target, shown, facts) => {
    const isStopped = actionsFor(facts, target.row).includes("approve");
    const retried = isStopped
      ? approveAsShown(target, shown.reportHash, facts.run?.goal)
      : retryNow(target.docket, target.row.id);
    return (await retried) && "retried the case";
  }),

  action("cancel", z.object({}), async ({ docket, row, by }, _, { run }) => {
    const key = `console-stop-after-${run?.approvals.at(-1)?.id ?? 0}`;
    return (await cancel(docket, row.id, { by, via: "console", key })) && "cancelled the case";
  }),

  action(
    "publish",
    z.object({ candidateId: number("expected the id of the held candidate", (id) => id.int()) }),
    async ({ docket, row, by }, { candidateId }) =>
      (await release(docket, row.id, { by, candidateId })) && `published candidate ${candidateId}`,
  ),

  action(
    "waive",
    z.object({ commit: z.string({ error: "expected the pull request's newest commit" }) }),
    async ({ docket, row, by }, { commit }, { run }) =>
      commit === run?.head?.commit &&
      (await waive(docket, row.id, { by, key: `console-waive-${commit}` })) &&
      `waived the proof of ${commit.slice(0, 7)}`,
  ),

  action(
    "decide",
    z.object({
      holdId: number("expected the id of a held write", (id) => id.int()),
      decision: z.enum(["released", "discarded"], { error: "expected released or discarded" }),
    }),
    async ({ docket, row, by }, input) =>
      (await decideHold(docket, row.id, { by, ...input })) && `${input.decision} a held write`,
  ),

  action(
    "budget",
    z.object({
      usd: number("expected dollars, from 0.01 to 10000", (usd) => usd.min(0.01).max(10_000)),
      raisedUsd: number("expected the dollars raised so far", (usd) => usd.min(0)).optional(),
    }),
    async ({ docket, row, by }, { usd, raisedUsd }, { extraBudgetUsd }) =>
      // Two people who saw the same budget raise it once.
      (raisedUsd ?? extraBudgetUsd) === extraBudgetUsd &&
      (await raiseBudget(docket, row.id, { by, usd, key: `console-raise-from-${extraBudgetUsd}` })) &&
      `raised the budget by $${usd.toFixed(2)}`,
  ),

  action(
    "message",
    z.object({
      body: z.string({ error: "expected text, of 1 to 20000 characters" }).trim().min(1).max(20_000),
    }),
    async ({ docket, row, by }, { body }) =>
      (await instruct(docket, row.id, { by, body })) && "sent the author a message",
  ),
];
