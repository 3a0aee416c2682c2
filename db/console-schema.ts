import { date, doublePrecision, index, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { Purpose } from "#lib/costs/ledger.ts";
import { big, id, instant, looseText, now } from "./columns.ts";
import { repositoryId } from "./schema.ts";

/** Who did what. It has no foreign keys, so that an entry outlives what it is about. */
export const audit = pgTable(
  "audit",
  {
    id: id(),
    by: looseText().notNull(),
    /** GitHub's id of the account, which outlives a rename. Null for what was done on GitHub. */
    accountId: big(),
    /** The console, GitHub, or a token by its name. */
    via: looseText().notNull(),
    words: looseText().notNull(),
    /** Null for what concerns the whole installation. */
    repositoryId: big(),
    caseId: big(),
    createdAt: now(),
  },
  (table) => [index().on(table.repositoryId, table.id)],
);

export const tokens = pgTable(
  "tokens",
  {
    id: id(),
    /** SHA-256 of the secret, which is shown once and never stored. */
    hash: text().notNull().unique(),
    name: looseText().notNull(),
    login: text().notNull(),
    /** GitHub's id of the account that it acts for. */
    accountId: big().notNull(),
    createdAt: now(),
    expiresAt: instant().notNull(),
    usedAt: instant(),
  },
  (table) => [index().on(table.accountId)],
);

const total = () => big().notNull().default(0);

/** The ledger's sums for each UTC day, so that the Costs page takes no longer as the ledger grows. */
export const spending = pgTable(
  "spending",
  {
    repositoryId: repositoryId(),
    day: date().notNull(),
    purpose: text().$type<Purpose>().notNull(),
    /** Empty for the sandbox. */
    model: text().notNull(),
    calls: total(),
    inputTokens: total(),
    cacheReadTokens: total(),
    cacheWriteTokens: total(),
    outputTokens: total(),
    usd: doublePrecision().notNull(),
    estimatedCalls: total(),
  },
  (table) => [primaryKey({ columns: [table.repositoryId, table.day, table.purpose, table.model] })],
);
