/** Every outside write is a row here first. Rows are claimed under the case's lock, oldest first. */
import { isDeepStrictEqual } from "node:util";
import { and, asc, desc, eq, inArray, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { intents } from "#db/schema.ts";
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
  const fresh: NewIntent[] = [];
  for (const intent of wanted) {
    if (!intent.slot || (await supersedes(tx, caseId, intent.slot, intent.write))) fresh.push(intent);
  }
  if (fresh.length === 0) return;
  await tx
    .insert(intents)
    .values(fresh.map((intent) => ({ ...intent, caseId })))
    .onConflictDoNothing();
}

async function supersedes(tx: Db, caseId: number, slot: string, write: Write): Promise<boolean> {
  const inSlot = eq(intents.slot, slot);
  const [last] = await tx
    .select({ write: intents.write, state: intents.state })
    .from(intents)
    .where(and(eq(intents.caseId, caseId), inSlot))
    .orderBy(desc(intents.id))
    .limit(1);
  if (last && last.state !== "void" && isDeepStrictEqual(last.write, write)) return false;
  await tx
    .update(intents)
    .set({ state: "void" })
    .where(and(ofCase(caseId, "pending", "held"), inSlot));
  return true;
}

export async function nextIntent(db: Db, caseId: number): Promise<Intent | undefined> {
  const [next] = await db
    .select()
    .from(intents)
    .where(ofCase(caseId, "pending", "claimed", "unsure"))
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
