/** Every outside write is a row here first. Rows are claimed under the case's lock, oldest first. */
import { isDeepStrictEqual } from "node:util";
import { and, asc, desc, eq, inArray, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { cases, intents } from "#db/schema.ts";
import type { Request } from "#lib/connectors/relay.ts";

export type LabelSpec = { name: string; color: string; description: string };

export type Write =
  | { kind: "progress"; on: number; body: string; marker: string; editOnly: boolean }
  | { kind: "reply"; on: number; body: string; marker: string; thread?: number }
  | { kind: "labels"; on: number; add: string[]; remove: string[]; own: LabelSpec[]; rivals?: string[][] }
  | { kind: "commit"; candidateId: number; base: string; tree: string; parents: string[]; message: string }
  | { kind: "branch"; candidateId: number; branch: string; commit: string; from?: string }
  | { kind: "pull"; branch: string; target: string; title: string; body: string }
  | {
      kind: "check";
      name: string;
      commit: string;
      state: "running" | "success" | "neutral";
      title: string;
      summary: string;
      onlyIfRunning: boolean;
    }
  | { kind: "relay"; service: string; request: Request; writeId: string }
  | { kind: "rerun"; runId: number; attempt: number }
  | { kind: "review-request"; on: number; reviewer: string };

/**
 * `claimed` stays until the outcome is known. `unsure` was claimed when its case was cancelled: it is
 * looked for, and never sent again. `recorded` is a dry run's.
 */
export type IntentState = "pending" | "held" | "claimed" | "unsure" | "sent" | "recorded" | "failed" | "void";

export type NewIntent = { key: string; slot?: string; write: Write; untrusted: string[] };
export type Intent = typeof intents.$inferSelect;

const ofCase = (caseId: number, ...states: IntentState[]) =>
  and(eq(intents.caseId, caseId), inArray(intents.state, states));

/** Adds those that are new. In a slot, new means different from the last. The caller holds the lock. */
export async function addIntents(tx: Db, caseId: number, wanted: NewIntent[]): Promise<void> {
  if (wanted.length === 0) return;
  const lasts = await lastOfEach(tx, caseId, wanted);
  const fresh = wanted.filter(({ key, slot, write }) => {
    const last = lasts.get(slot ?? key);
    return !last || (slot && (last.state === "void" || !isDeepStrictEqual(last.write, write)));
  });
  if (fresh.length === 0) return;
  const superseded = fresh.flatMap(({ slot }) => (slot && lasts.has(slot) ? slot : []));
  if (superseded.length) {
    await tx
      .update(intents)
      .set({ state: "void" })
      .where(and(ofCase(caseId, "pending", "held"), inArray(intents.slot, superseded)));
  }
  await tx
    .insert(intents)
    .values(fresh.map((intent) => ({ ...intent, caseId })))
    .onConflictDoNothing();
}

/** The stored intent that each of these would follow or repeat, by its slot, or without one by its key. */
async function lastOfEach(tx: Db, caseId: number, wanted: NewIntent[]) {
  const name = sql<string>`coalesce(${intents.slot}, ${intents.key})`;
  const names = wanted.map(({ key, slot }) => slot ?? key);
  const rows = await tx
    .selectDistinctOn([name], { name, write: intents.write, state: intents.state })
    .from(intents)
    .where(and(eq(intents.caseId, caseId), inArray(name, names)))
    .orderBy(name, desc(intents.id));
  return new Map(rows.map((row) => [row.name, row]));
}

const unsent: IntentState[] = ["pending", "claimed", "unsure"];

/** For a query of cases. */
export const hasUnsentIntent = sql`exists (select from ${intents}
  where ${and(eq(intents.caseId, cases.id), inArray(intents.state, unsent))})`;

export async function nextIntent(db: Db, caseId: number): Promise<Intent | undefined> {
  const [next] = await db
    .select()
    .from(intents)
    .where(ofCase(caseId, ...unsent))
    .orderBy(asc(intents.id))
    .limit(1);
  return next;
}

/** Call it inside a lease's commit, so that it cannot follow a cancel. */
export async function claimIntent(tx: Db, intent: Intent): Promise<void> {
  await tx
    .update(intents)
    .set({
      state: "claimed",
      firstClaimedAt: intent.firstClaimedAt ?? sql`now()`,
    })
    .where(eq(intents.id, intent.id));
}

export async function settleIntent(tx: Db, intent: Intent, state: IntentState, error?: string) {
  await tx.update(intents).set({ state, error }).where(eq(intents.id, intent.id));
}

/** After a decision, the gate looks at each of them again. */
export async function reopenHeldIntents(tx: Db, caseId: number): Promise<void> {
  await tx.update(intents).set({ state: "pending" }).where(ofCase(caseId, "held"));
}

export async function voidIntents(tx: Db, caseId: number): Promise<void> {
  await tx
    .update(intents)
    .set({ state: "void" })
    .where(ofCase(caseId, "pending", "held"));
  await tx.update(intents).set({ state: "unsure" }).where(ofCase(caseId, "claimed"));
}
