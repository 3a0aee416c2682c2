import { boolean, pgTable, text } from "drizzle-orm/pg-core";
import type { Step } from "#lib/setup/session.ts";

/** One row, from the first use of a set-up link. */
export const setup = pgTable("setup", {
  isOnlyRow: boolean().primaryKey().default(true),
  step: text().$type<Step>().notNull(),
  /** Of the last link that was used, and of the cookie that it was traded for. */
  keyHash: text().notNull(),
  sessionHash: text().notNull(),
  /** Where there is no disk: the variables that the operator has yet to set, encrypted with that cookie. */
  sealed: text(),
});
