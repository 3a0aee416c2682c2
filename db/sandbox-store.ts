import { and, eq, sql } from "drizzle-orm";
import type { Store } from "#lib/sandbox/vercel/records.ts";
import type { Db } from "./connect.ts";
import { sandboxRecords as records } from "./sandbox-schema.ts";

export function sandboxStore(db: Db): Store {
  function change(key: string, before: string | undefined, value: string | undefined) {
    if (before === undefined) {
      return value === undefined
        ? []
        : db.insert(records).values({ key, value }).onConflictDoNothing().returning();
    }
    const isUnchanged = and(eq(records.key, key), eq(records.value, before));
    return value === undefined
      ? db.delete(records).where(isUnchanged).returning()
      : db.update(records).set({ value }).where(isUnchanged).returning();
  }
  return {
    read: async (key) => (await db.select().from(records).where(eq(records.key, key)))[0]?.value,
    list: (prefix) => db.select().from(records).where(sql`starts_with(${records.key}, ${prefix})`),
    swap: async (key, before, after) => (await change(key, before, after)).length > 0,
  };
}
