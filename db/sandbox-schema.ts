import { pgTable, text } from "drizzle-orm/pg-core";

/** Hosted sandboxes have no disk in common, so what the local ones keep in a folder is kept here. */
export const sandboxRecords = pgTable("sandbox_records", {
  key: text().primaryKey(),
  value: text().notNull(),
});
