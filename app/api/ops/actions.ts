/** What the console can do to a case, by name. The pages' forms and the JSON API both end here. */
import { z } from "zod";
import { cancelCase } from "#lib/cases/cancel.ts";
import type { Goal } from "#lib/cases/events.ts";
import { readFacts } from "#lib/cases/log.ts";
import { findRepository } from "#lib/cases/repositories.ts";
import { destroySandboxes } from "#lib/cases/sandboxes.ts";
import { approve, decideHold, instruct, raiseBudget, release, waive } from "#lib/intake/actions.ts";
import { retryNow } from "#lib/intake/retries.ts";
import { actionsFor, hasOnlyReproduced, reportHash } from "#lib/views/decision.ts";
import { type Action, action, type Locked, type Target } from "./action.ts";
import { number } from "./context.ts";

const shownReport = z.object({ reportHash: z.string({ error: "expected text" }).optional() });

/** GitHub is asked only if the case can be approved, so that ending a back-off works while it is down. */
async function isOpenToApproval({ docket, row }: Target): Promise<boolean> {
  if (!actionsFor(await readFacts(docket.db, row.id), row).includes("approve")) return false;
  const repository = await findRepository(docket.db, row.repositoryId);
  return !!repository && !!(await docket.forge(repository).issue(row.subject))?.isOpen;
}

/** An edit after the maintainer read the report must not ride on their approval. */
async function approveAsShown(locked: Locked<boolean>, shown: string | undefined, goal?: Goal) {
  const { store, row, facts, by, found: isOpen } = locked;
  if (!isOpen || (shown !== undefined && shown !== reportHash(facts))) return false;
  return approve(store, row.id, { by, via: "console", goal });
}

export const approval = action(
  "approve",
  shownReport,
  async (locked, shown) =>
    (await approveAsShown(locked, shown.reportHash)) &&
    (locked.facts.run && !hasOnlyReproduced(locked.facts) ? "retried the case" : "approved: fix"),
  { before: isOpenToApproval },
);

export const actions: Action<unknown>[] = [
  approval,

  action(
    "retry",
    shownReport,
    async (locked, shown) => {
      const { store, row, facts } = locked;
      const retried = actionsFor(facts, row).includes("approve")
        ? approveAsShown(locked, shown.reportHash, facts.run?.goal)
        : retryNow(store, row.id);
      return (await retried) && "retried the case";
    },
    { before: isOpenToApproval },
  ),

  action(
    "cancel",
    z.object({}),
    async ({ store, row, by }) => {
      if (!(await cancelCase(store.db, row.id, { by, via: "console", at: new Date().toISOString() })))
        return false;
      await store.wake({ name: "advance", caseId: row.id });
      return "cancelled the case";
    },
    { after: ({ docket, row }) => destroySandboxes(docket.sandboxes, row.id) },
  ),

  action(
    "publish",
    z.object({ candidateId: number("expected the id of the held candidate", (id) => id.int()) }),
    async ({ store, row, by }, { candidateId }) =>
      (await release(store, row.id, { by, candidateId })) && `published candidate ${candidateId}`,
  ),

  action(
    "waive",
    z.object({ commit: z.string({ error: "expected the pull request's newest commit" }) }),
    async ({ store, row, facts, by }, { commit }) =>
      commit === facts.run?.head?.commit &&
      (await waive(store, row.id, { by })) &&
      `waived the proof of ${commit.slice(0, 7)}`,
  ),

  action(
    "decide",
    z.object({
      holdId: number("expected the id of a held write", (id) => id.int()),
      decision: z.enum(["released", "discarded"], { error: "expected released or discarded" }),
    }),
    async ({ store, row, by }, input) =>
      (await decideHold(store, row.id, { by, ...input })) && `${input.decision} a held write`,
  ),

  action(
    "budget",
    z.object({
      usd: number("expected dollars, from 0.01 to 10000", (usd) => usd.min(0.01).max(10_000)),
      raisedUsd: number("expected the dollars raised so far", (usd) => usd.min(0)).optional(),
    }),
    async ({ store, row, facts: { extraBudgetUsd }, by }, { usd, raisedUsd }) =>
      // Two people who saw the same budget raise it once.
      (raisedUsd ?? extraBudgetUsd) === extraBudgetUsd &&
      (await raiseBudget(store, row.id, { by, usd })) &&
      `raised the budget by $${usd.toFixed(2)}`,
  ),

  action(
    "message",
    z.object({
      body: z.string({ error: "expected text, of 1 to 20000 characters" }).trim().min(1).max(20_000),
    }),
    async ({ store, row, by }, { body }) =>
      (await instruct(store, row.id, { by, body })) && "sent the author a message",
  ),
];
