/** The console's actions, by name. The pages' forms and the JSON API both end here. */
import { z } from "zod";
import type { CaseRow } from "#db/schema.ts";
import type { Facts } from "#lib/cases/facts.ts";
import { readFacts } from "#lib/cases/log.ts";
import { findRepository } from "#lib/cases/repositories.ts";
import { approve, cancel, decideHold, instruct, raiseBudget, release } from "#lib/intake/actions.ts";
import type { Docket } from "#lib/runtime.ts";
import { type ActionName, actionsFor, reportHash } from "#lib/views/decision.ts";
import { type Parsed, parseFields } from "#lib/views/query.ts";

type Target = { docket: Docket; row: CaseRow; by: string };
type Action = (target: Target, fields: Record<string, unknown>) => Promise<Parsed<boolean>>;

function action<Input>(
  name: ActionName,
  schema: z.ZodType<Input>,
  act: (target: Target, input: Input, facts: Facts) => Promise<boolean> | false,
): [string, Action] {
  const run: Action = async (target, fields) => {
    const input = parseFields(schema, fields);
    if (input.problem !== undefined) return input;
    const facts = await readFacts(target.docket.db, target.row.id);
    return { value: actionsFor(facts).includes(name) && (await act(target, input.value, facts)) };
  };
  return [name, run];
}

/** A form sends its numbers as text. */
const number = (error: string, refine: (schema: z.ZodNumber) => z.ZodNumber) =>
  z.preprocess((value) => (typeof value === "string" ? Number(value) : value), refine(z.number({ error })));

async function isOpen({ db, forge }: Docket, { repositoryId, subject }: CaseRow): Promise<boolean> {
  const repository = await findRepository(db, repositoryId);
  return (repository && (await forge(repository).issue(subject))?.isOpen) ?? false;
}

export const actions = new Map([
  action(
    "approve",
    z.object({ reportHash: z.string({ error: "expected text" }).optional() }),
    async ({ docket, row, by }, shown, facts) =>
      // An edit after the maintainer read the report must not ride on their approval.
      (shown.reportHash === undefined || shown.reportHash === reportHash(facts)) &&
      (await isOpen(docket, row)) &&
      approve(docket, row.id, { by, via: "console", report: facts.report }),
  ),

  action("cancel", z.object({}), ({ docket, row, by }) => cancel(docket, row.id, { by, via: "console" })),

  action(
    "publish",
    z.object({ candidateId: number("expected the id of the held candidate", (id) => id.int()) }),
    ({ docket, row, by }, { candidateId }) => release(docket, row.id, { by, candidateId }),
  ),

  action(
    "decide",
    z.object({
      holdId: number("expected the id of a held write", (id) => id.int()),
      decision: z.enum(["released", "discarded"], { error: "expected released or discarded" }),
    }),
    ({ docket, row, by }, input) => decideHold(docket, row.id, { by, ...input }),
  ),

  action(
    "budget",
    z.object({
      usd: number("expected dollars, from 0.01 to 10000", (usd) => usd.min(0.01).max(10_000)),
      raisedUsd: number("expected the dollars raised so far", (usd) => usd.min(0)).optional(),
    }),
    ({ docket, row, by }, { usd, raisedUsd }, { extraBudgetUsd }) =>
      // Two people who saw the same budget raise it once.
      (raisedUsd ?? extraBudgetUsd) === extraBudgetUsd &&
      raiseBudget(docket, row.id, { by, usd, key: `console-raise-from-${extraBudgetUsd}` }),
  ),

  action(
    "message",
    z.object({
      body: z.string({ error: "expected text, of 1 to 20000 characters" }).trim().min(1).max(20_000),
    }),
    ({ docket, row, by }, { body }) => instruct(docket, row.id, { by, body }),
  ),
]);
