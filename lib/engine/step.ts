/** What a step is given, and the one way in which it changes anything. */
import { eq } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { type CaseRow, cases, type Repository } from "#db/schema.ts";
import type { Facts } from "#lib/cases/facts.ts";
import { addIntents } from "#lib/cases/intents.ts";
import type { Lease } from "#lib/cases/lease.ts";
import type { NewEvent } from "#lib/cases/log.ts";
import type { Settings } from "#lib/config/settings.ts";
import { type Account, chargeSandbox } from "#lib/costs/ledger.ts";
import type { Forge } from "#lib/github/forge.ts";
import type { Docket } from "#lib/runtime.ts";
import type { Place } from "./outputs/outputs.ts";
import { glanceAt, type Standing, standingAfter, stillStands } from "./standing.ts";
import type { Work } from "./work.ts";

export type Changes = {
  events?: NewEvent[];
  work?: Work;
  /** More rows for the same transaction. It may return more events. */
  also?: (tx: Db) => Promise<NewEvent[] | unknown>;
};

export type StepContext = {
  docket: Docket;
  lease: Lease;
  row: CaseRow;
  facts: Facts;
  repository: Repository;
  settings: Settings;
  settingsError: string | undefined;
  place: Place;
  forge: Forge;
  account: Account;
  /** Stores the changes, with the intents that follow from them, if the lease still holds. */
  commit(changes: Changes): Promise<void>;
};

export type Step = {
  run(context: StepContext): Promise<void>;
  /** How often it may fail in a row, and the event to log then. Without it, it is tried for ever. */
  limit?: { tries: number; giveUp(error: unknown, context: StepContext): NewEvent };
};

/** Reads the case as it is now. Events that others appended get their intents here. */
export async function loadContext(docket: Docket, lease: Lease): Promise<StepContext> {
  const { row, repository, standing } =
    (await ifUnchanged(docket, lease)) ?? (await store(docket, lease, {}));
  const { facts, place, settingsError } = standing;
  const { settings } = place;
  return {
    docket,
    lease,
    row,
    facts,
    repository,
    settings,
    settingsError,
    place,
    forge: docket.forge(repository),
    account: {
      repositoryId: repository.id,
      caseId: row.id,
      budget: settings.budget,
      extraUsd: facts.extraBudgetUsd,
    },
    commit: async (changes) => void (await store(docket, lease, changes)),
  };
}

/** How each held case stood at its holder's last commit. */
const standings = new WeakMap<Lease, Standing>();

async function ifUnchanged({ db }: Docket, lease: Lease) {
  const standing = standings.get(lease);
  if (!standing) return;
  const glance = await glanceAt(db, lease.caseId);
  if (glance.row.fence === lease.fence && stillStands(standing, glance)) return { ...glance, standing };
}

async function store(docket: Docket, lease: Lease, changes: Changes) {
  const stored = await lease.commit(async (tx, row) => {
    const more = await changes.also?.(tx);
    const added = [...(changes.events ?? []), ...(Array.isArray(more) ? more : [])];
    const glance = await glanceAt(tx, row.id);
    const standing = await standingAfter(tx, docket.env, glance, added, standings.get(lease));
    await addIntents(tx, row.id, standing.wanted);

    if (changes.work) {
      const work = await payForSandboxes(tx, docket, row, changes.work);
      await tx.update(cases).set({ work }).where(eq(cases.id, row.id));
    }
    return { ...glance, standing };
  });
  standings.set(lease, stored.standing);
  return stored;
}

/** One ledger row for each minute that has begun. */
async function payForSandboxes(tx: Db, { env }: Docket, row: CaseRow, work: Work): Promise<Work> {
  const [stored, next] = [row.work.sandboxes, work.sandboxes];
  const paidUntil = (stored ?? next)?.paidUntil ?? Date.now();
  const minutes = Math.max(0, Math.ceil((Date.now() - paidUntil) / 60_000));
  const owner = { repositoryId: row.repositoryId, caseId: row.id };
  await chargeSandbox(tx, owner, minutes, env.DOCKET_SANDBOX_MINUTE_PRICE);
  return { ...work, sandboxes: next && { ...next, paidUntil: paidUntil + minutes * 60_000 } };
}
