import { expect } from "vitest";
import { cases } from "#db/schema.ts";
import { test } from "#testing/docket.ts";
import { seedCase } from "#testing/rows.ts";
import { hasRoomForSandboxes } from "./sandboxes.ts";

test("one repository's failing cases leave room for another's sandboxes", async ({ database: { db } }) => {
  for (const subject of [1, 2, 3]) await seedCase(db, subject);
  await db.update(cases).set({ work: { sandboxes: { prefix: "case" } } });

  expect([await hasRoomForSandboxes(db, 1, 1), await hasRoomForSandboxes(db, 2, 1)]).toEqual([false, true]);
});
