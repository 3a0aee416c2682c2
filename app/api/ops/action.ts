/** How an action on a case runs: it is checked, done and entered in the audit log under the case's lock. */
import type { z } from "zod";
import type { CaseRow } from "#db/schema.ts";
import type { Viewer } from "#lib/auth/session.ts";
import type { Facts } from "#lib/cases/facts.ts";
import { readFacts, withCaseLocked } from "#lib/cases/log.ts";
import { audited, type Store } from "#lib/intake/audited.ts";
import type { Docket } from "#lib/runtime.ts";
import { type ActionName, actionsFor } from "#lib/views/decision.ts";

export type Target = { docket: Docket; row: CaseRow; viewer: Viewer };

/** The case as it is under the lock, and what `before` found. */
export type Locked<Found> = { store: Store; row: CaseRow; facts: Facts; by: string; found?: Found };

/** `run` gives the words of the audit log, or false if it did nothing. */
export type Action<Input> = {
  name: ActionName;
  schema: z.ZodType<Input>;
  run(target: Target, input: Input): Promise<string | false>;
};

/** Whatever needs the network goes in `before` or `after`. */
export function action<Input, Found = never>(
  name: ActionName,
  schema: z.ZodType<Input>,
  act: (locked: Locked<Found>, input: Input) => Promise<string | false>,
  { before, after }: { before?(target: Target): Promise<Found>; after?(target: Target): Promise<void> } = {},
): Action<Input> {
  async function run(target: Target, input: Input) {
    const { docket, viewer } = target;
    const { id: caseId, repositoryId } = target.row;
    const found = await before?.(target);
    const done = await audited(docket, viewer, { repositoryId, caseId }, ({ db, wake }) =>
      withCaseLocked(db, caseId, async (tx, row) => {
        const facts = await readFacts(tx, caseId);
        const locked = { store: { db: tx, wake }, row, facts, by: viewer.login, found };
        const words = actionsFor(facts, row).includes(name) && (await act(locked, input));
        return words !== false && { words };
      }),
    );
    if (!done) return false;
    await after?.(target);
    return done.words;
  }
  return { name, schema, run };
}
