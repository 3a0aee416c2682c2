/** A repository's past issues, and what triage makes of them. */
import { deserialize, serialize } from "node:v8";
import { sql } from "drizzle-orm";
import { boolean, customType, index, integer, json, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { Labelling } from "#lib/cases/events.ts";
import type { Pass } from "#lib/history/import.ts";
import type { BacklogRun } from "#lib/history/proposals.ts";
import type { Kind } from "#lib/triage/kinds.ts";
import type { Lesson } from "#lib/triage/lesson.ts";
import type { Terms } from "#lib/triage/terms.ts";
import type { Duplicate, Triage } from "#lib/triage/triage.ts";
import { instant, looseText } from "./columns.ts";
import { repositoryId } from "./schema.ts";

/** For typed arrays and maps. It can all be computed again, so a migration that changes a shape sets it to null. */
const derived = <Data>() =>
  customType<{ data: Data; driverData: Uint8Array }>({
    dataType: () => "bytea",
    toDriver: serialize,
    // Copied, or each typed array would keep the driver's whole buffer alive.
    fromDriver: (bytes) => deserialize(new Uint8Array(bytes)),
  })();

const names = () => text().array().notNull().default(sql`'{}'`);

export const histories = pgTable("histories", {
  repositoryId: repositoryId().primaryKey(),
  dueAt: instant().defaultNow(),
  /** A worker has it until then. */
  busyUntil: instant(),
  failures: integer().notNull().default(0),
  lastError: looseText(),

  /** GitHub may have news. */
  isStale: boolean().notNull().default(true),
  /** Every change up to then is imported. Null until the first import ends. */
  importedUntil: text(),
  pass: json().$type<Pass>(),

  /** People's labels have changed since the lesson. */
  hasNewLabels: boolean().notNull().default(true),
  lesson: derived<Lesson>(),
  learnedAt: instant(),
  /** These two repeat the lesson, for the console. */
  examples: integer().notNull().default(0),
  labelKinds: json().$type<[string, Kind][]>().notNull().default([]),
  /** Counts the batches that were indexed. */
  version: integer().notNull().default(0),

  backlog: json().$type<BacklogRun>(),
  /** When the last batch of accepted proposals went out. */
  appliedAt: instant(),
});

export const pastIssues = pgTable(
  "past_issues",
  {
    repositoryId: repositoryId(),
    number: integer().notNull(),
    title: looseText().notNull(),
    body: looseText().notNull(),
    author: text().notNull(),
    /** In GitHub's form, which sorts as text. */
    createdAt: text().notNull(),
    /** `gone` was deleted or moved. It has no text, and stays so that every index hears of it. */
    state: text().$type<Duplicate["state"] | "gone">().notNull(),
    fixedBy: text(),

    /** Those on it now that people applied. */
    labels: names(),
    botLabels: names(),
    /** Those that Docket ever applied. */
    guessed: names(),
    /** Those that people took off, and have not put back. */
    rejected: names(),

    /** Null from a change until it is indexed again. */
    terms: derived<Terms>(),
    version: integer(),
  },
  (table) => [
    primaryKey({ columns: [table.repositoryId, table.number] }),
    index().on(table.repositoryId, table.version, table.number),
  ],
);

export const proposals = pgTable(
  "proposals",
  {
    repositoryId: repositoryId(),
    number: integer().notNull(),
    triage: json().$type<Triage>().notNull(),
    labelling: json().$type<Labelling>().notNull(),
    /** What the backlog page files it under. */
    shelf: text().$type<"changes" | "vulnerabilities" | "nothing">().notNull(),
    /** A bug or task that the author could take, and that nobody has approved or dismissed. */
    isWork: boolean().notNull(),
    /** It was paid for, so a later dry run keeps it. */
    isByModel: boolean().notNull(),
    state: text().$type<"proposed" | "accepted" | "applied" | "dismissed">().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.repositoryId, table.number] }),
    index().on(table.repositoryId, table.state, table.shelf, table.number),
  ],
);

export type History = Omit<typeof histories.$inferSelect, "lesson">;
export type PastIssue = Omit<typeof pastIssues.$inferSelect, "terms">;
