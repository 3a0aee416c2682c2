/** A case's log. Appending needs no lease, and makes the case due in the same transaction. */
import { and, asc, eq, ne, or, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { type CaseRow, cases, events } from "#db/schema.ts";
import { recordEvents } from "./audit.ts";
import type { CaseEvent, Logged, Track } from "./events.ts";
import { type Facts, foldEvents } from "./facts.ts";
import { summarize, summaryUpdate } from "./summary.ts";

/** An event whose key is already in the log is dropped. */
export type NewEvent = CaseEvent & { key?: string };

export type CaseKey = Pick<CaseRow, "repositoryId" | "subject" | "track">;

/** The cases that still react to their issue or pull request. */
export const isFollowed = or(ne(cases.group, "done"), eq(cases.status, "proved"));

export async function readLog(db: Db, caseId: number): Promise<Logged[]> {
  const rows = await db.select().from(events).where(eq(events.caseId, caseId)).orderBy(asc(events.id));
  return rows.map(toLogged);
}

export function toLogged({
  data,
  id,
  createdAt,
}: Pick<typeof events.$inferSelect, "data" | "id" | "createdAt">): Logged {
  return { ...data, id, loggedAt: createdAt.toISOString() };
}

export async function readFacts(db: Db, caseId: number): Promise<Facts> {
  return foldEvents(await readLog(db, caseId));
}

/** Every change to a case happens under this lock, which is what keeps its events in order. */
export function withCaseLocked<T>(db: Db, caseId: number, change: (tx: Db, row: CaseRow) => Promise<T>) {
  return db.transaction(async (tx) => {
    const [row] = await tx.select().from(cases).where(eq(cases.id, caseId)).for("no key update");
    if (!row) throw new Error(`There is no case ${caseId}.`);
    return change(tx, row);
  });
}

/** The caller holds the case's row lock. */
export async function appendLocked(tx: Db, row: CaseRow, added: NewEvent[]): Promise<Facts> {
  const values = added.map(({ key = null, ...data }) => ({ caseId: row.id, key, data }));
  const stored = values.length
    ? await tx
        .insert(events)
        .values(values)
        .onConflictDoNothing()
        .returning({ id: events.id, key: events.key })
    : [];
  const log = await readLog(tx, row.id);
  const facts = foldEvents(log);
  if (stored.length) {
    await recordEvents(
      tx,
      row,
      values.filter((value) => stored.some(({ key }) => key === value.key)),
    );
    await tx
      .update(cases)
      .set({ ...summaryUpdate(row, summarize(log, facts)), dueAt: sql`now()` })
      .where(eq(cases.id, row.id));
  }
  return facts;
}

/** Appends the events that `decide` picks from the facts as they are under the lock. */
export function append(db: Db, caseId: number, decide: (facts: Facts) => NewEvent[]): Promise<Facts> {
  return withCaseLocked(db, caseId, async (tx, row) =>
    appendLocked(tx, row, decide(await readFacts(tx, caseId))),
  );
}

/** The case that began with this issue or pull request, or that opened this pull request. */
export async function findCaseAt(
  db: Db,
  repositoryId: number,
  number: number,
  track: Track = "fix",
): Promise<number | undefined> {
  const isAt = or(eq(cases.subject, number), eq(cases.pullRequest, number));
  const [row] = await db
    .select({ id: cases.id })
    .from(cases)
    .where(and(eq(cases.repositoryId, repositoryId), eq(cases.track, track), isAt));
  return row?.id;
}

/** Returns the case's id. `first` is logged only if the case is new. */
export function openCase(db: Db, key: CaseKey, first: NewEvent[]): Promise<number> {
  return db.transaction(async (tx) => {
    const [created] = await tx.insert(cases).values(key).onConflictDoNothing().returning();
    if (created) await appendLocked(tx, created, first);
    const id = created?.id ?? (await findCaseAt(tx, key.repositoryId, key.subject, key.track));
    if (id === undefined) throw new Error(`The case for #${key.subject} was deleted as it was opened.`);
    return id;
  });
}
