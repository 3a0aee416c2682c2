import { eq, isNotNull } from "drizzle-orm";
import { expect } from "vitest";
import { cases } from "#db/schema.ts";
import { cancelCase } from "#lib/cases/cancel.ts";
import { addIntents } from "#lib/cases/intents.ts";
import { acquireLease } from "#lib/cases/lease.ts";
import { test } from "#testing/docket.ts";
import { seedCase } from "#testing/rows.ts";
import { setPaused } from "./pause.ts";

const due = async (db) =>
  (await db.select().from(cases).where(isNotNull(cases.dueAt)).orderBy(cases.id)).map(({ id }) => id);

test("a pause wakes only the cases with sandboxes to close, and resuming wakes all", async ({
  database: { db },
}) => {
  const [idle, busy] = [await seedCase(db, 1), await seedCase(db, 2)];
  await db.update(cases).set({ dueAt: null });
  await db
    .update(cases)
    .set({ work: { sandboxes: { prefix: "case-2", preparing: { logTail: "a\0b" } } } })
    .where(eq(cases.id, busy));

  await setPaused(db, 1, "maintainer");
  expect(await due(db)).toEqual([busy]);
  await setPaused(db, 1, null);
  expect(await due(db)).toEqual([idle, busy]);
});

test("resuming wakes a case that ended during the pause with a write unsent", async ({
  database: { db },
}) => {
  const [quiet, unsent] = [await seedCase(db, 1), await seedCase(db, 2)];
  await setPaused(db, 1, "maintainer");
  for (const caseId of [quiet, unsent])
    await cancelCase(db, caseId, { by: "maintainer", via: "console", at: "" });
  await addIntents(db, unsent, [{ key: "stopped", write: { kind: "reply" }, untrusted: [] }]);
  await db.update(cases).set({ dueAt: null });

  await setPaused(db, 1, null);
  expect(await due(db)).toEqual([unsent]);
});

test("a worker that saw the pause cannot undo a resume", async ({ database: { db } }) => {
  const caseId = await seedCase(db);
  await setPaused(db, 1, "maintainer");
  const lease = await acquireLease(db, caseId, async () => {});
  await setPaused(db, 1, null);
  await lease.release({ seenEventId: Number.MAX_SAFE_INTEGER, seenPokes: 0, dueInMs: null });

  expect(await due(db)).toEqual([caseId]);
});
