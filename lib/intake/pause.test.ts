import { eq, isNotNull } from "drizzle-orm";
import { expect } from "vitest";
import { cases } from "#db/schema.ts";
import { test } from "#testing/docket.ts";
import { seedCase } from "#testing/rows.ts";
import { setPaused } from "./pause.ts";

test("a pause wakes only the cases with sandboxes to close, and resuming wakes all", async ({
  database: { db },
}) => {
  const [idle, busy] = [await seedCase(db, 1), await seedCase(db, 2)];
  await db.update(cases).set({ dueAt: null });
  await db
    .update(cases)
    .set({ work: { sandboxes: { prefix: "case-2" } } })
    .where(eq(cases.id, busy));
  const due = async () =>
    (await db.select().from(cases).where(isNotNull(cases.dueAt)).orderBy(cases.id)).map(({ id }) => id);

  await setPaused(db, 1, "maintainer");
  expect(await due()).toEqual([busy]);
  await setPaused(db, 1, null);
  expect(await due()).toEqual([idle, busy]);
});
