/** `json` and not `jsonb` throughout: it keeps NUL, and the key order that prompt caches depend on. */
import type { ModelMessage } from "ai";
import { sql } from "drizzle-orm";
import {
  boolean,
  doublePrecision,
  index,
  integer,
  json,
  pgTable,
  text,
  uniqueIndex,
} from "drizzle-orm/pg-core";
import type { CandidateFile, CaseEvent, Goal, Track } from "#lib/cases/events.ts";
import type { Need } from "#lib/cases/highlights.ts";
import type { IntentState, Write } from "#lib/cases/intents.ts";
import type { Group, Status } from "#lib/cases/status.ts";
import type { Purpose } from "#lib/costs/ledger.ts";
import type { Work } from "#lib/engine/work.ts";
import type { VerdictKind } from "#lib/proof/types.ts";
import { big, bytes, id, instant, looseText, now } from "./columns.ts";

export const repositoryId = () =>
  big()
    .notNull()
    .references(() => repositories.id, { onDelete: "cascade" });
export const caseId = () =>
  big()
    .notNull()
    .references(() => cases.id, { onDelete: "cascade" });

export const deliveries = pgTable(
  "deliveries",
  {
    id: id(),
    guid: text().notNull().unique(),
    event: text().notNull(),
    /** As the payload names it. Docket may not know that repository, or serve it. */
    repositoryId: big(),
    body: bytes().notNull(),
    receivedAt: now(),
    /** Null once it is handled. */
    dueAt: instant().defaultNow(),
    attempts: integer().notNull().default(0),
    outcome: looseText(),
  },
  (table) => [index().on(table.dueAt).where(sql`${table.dueAt} is not null`)],
);

/** How far a periodic job has got. */
export const marks = pgTable("marks", { name: text().primaryKey(), at: instant().notNull() });

export const repositories = pgTable("repositories", {
  /** GitHub's id, which outlives a rename. */
  id: big().primaryKey(),
  installationId: big().notNull(),
  owner: text().notNull(),
  name: text().notNull(),
  isPrivate: boolean().notNull(),
  defaultBranch: text().notNull(),
  cloneUrl: text().notNull(),
  /** The name that people mention the App by. */
  appSlug: text().notNull(),
  /** The settings file on the default branch; empty when there is none. */
  settings: bytes().notNull(),
  /** The last version of it that was valid. */
  validSettings: bytes().notNull().default(sql`''`),
  dryRun: boolean().notNull(),
  /** The maintainer who paused it. Until it is resumed, nothing is worked on or sent. */
  pausedBy: text(),
  /** When a worker last took one of its cases. */
  turnAt: instant(),
  /** The App no longer has access. */
  removed: boolean().notNull().default(false),
});

export const cases = pgTable(
  "cases",
  {
    id: id(),
    repositoryId: repositoryId(),
    /** The number of the issue or pull request that the case began with. */
    subject: integer().notNull(),
    track: text().$type<Track>().notNull(),
    createdAt: now(),

    dueAt: instant(),
    fence: integer().notNull().default(0),
    /** The fencing token that the lease was taken with. */
    leaseHolder: integer(),
    leaseUntil: instant(),
    /** Counts the deliveries which said that the pull request should be read again. */
    pokes: integer().notNull().default(0),
    work: json().$type<Work>().notNull().default({}),
    failures: integer().notNull().default(0),
    lastError: looseText(),
    /** The need that the maintainers' chat was last told of. */
    announced: text(),

    // The rest follows from the log, and is kept here for the pages' queries.
    title: looseText().notNull().default(""),
    issue: integer(),
    pullRequest: integer(),
    head: text(),
    target: text(),
    goal: text().$type<Goal>(),
    status: text().$type<Status>().notNull().default("triaging"),
    group: text().$type<Group>().notNull().default("working"),
    verdict: text().$type<VerdictKind>(),
    unmet: text(),
    /** Whether the public board may show it, if its repository is public and not in a dry run. */
    listed: boolean().notNull().default(false),
    statusSince: now(),
    /** What it needs from a maintainer, and the event that brought that about. */
    need: text().$type<Need>(),
    needId: big(),
    approvedAt: instant(),
    reproducedAt: instant(),
    provenAt: instant(),
    mergedAt: instant(),
  },
  (table) => [
    uniqueIndex().on(table.repositoryId, table.subject, table.track),
    index().on(table.repositoryId, table.pullRequest),
    index().on(table.repositoryId, table.head),
    index().on(table.dueAt).where(sql`${table.dueAt} is not null`),
    index().on(table.group, table.statusSince, table.id),
    index().on(table.repositoryId, table.group, table.statusSince, table.id),
    index().on(table.need, table.statusSince, table.id).where(sql`${table.need} is not null`),
    index().on(table.provenAt, table.repositoryId).where(sql`${table.provenAt} is not null`),
  ],
);

export const events = pgTable(
  "events",
  {
    id: id(),
    caseId: caseId(),
    /** An event with the key of an earlier one is dropped. */
    key: text(),
    data: json().$type<CaseEvent>().notNull(),
    createdAt: now(),
  },
  (table) => [uniqueIndex().on(table.caseId, table.key)],
);

export const intents = pgTable(
  "intents",
  {
    id: id(),
    caseId: caseId(),
    key: text().notNull(),
    /** A newer intent supersedes the unsent ones of its slot. */
    slot: text(),
    write: json().$type<Write>().notNull(),
    /** The parts that a model or a project wrote. Empty means fixed wording. */
    untrusted: json().$type<string[]>().notNull(),
    state: text().$type<IntentState>().notNull().default("pending"),
    /** From then on, the write may already have happened. */
    firstClaimedAt: instant(),
    error: looseText(),
    createdAt: now(),
  },
  (table) => [uniqueIndex().on(table.caseId, table.key)],
);

/** The author's transcripts. */
export const messages = pgTable(
  "messages",
  {
    id: id(),
    caseId: caseId(),
    runId: big().notNull(),
    message: json().$type<ModelMessage>().notNull(),
    /** The event that this message delivers. */
    eventId: big(),
    /** A pinned message outlives compaction. A summary stands for the other messages before it. */
    mark: text().$type<"pinned" | "summary">(),
    createdAt: now(),
  },
  (table) => [index().on(table.caseId, table.runId, table.id), index().on(table.caseId, table.id)],
);

export const checkpoints = pgTable(
  "checkpoints",
  {
    id: id(),
    caseId: caseId(),
    /** Names the chain, which starts from one commit. */
    originId: big().notNull(),
    tree: text().notNull(),
    /** From the checkpoint before, or from that commit. */
    patch: bytes().notNull(),
    createdAt: now(),
  },
  (table) => [index().on(table.caseId, table.originId, table.id)],
);

export const candidates = pgTable(
  "candidates",
  {
    id: id(),
    caseId: caseId(),
    /** From the merge base, as are the files. */
    patch: bytes().notNull(),
    files: json().$type<CandidateFile[]>().notNull(),
    createdAt: now(),
  },
  (table) => [index().on(table.caseId)],
);

export const ledger = pgTable(
  "ledger",
  {
    id: id(),
    repositoryId: repositoryId(),
    /** Null for work on the backlog. */
    caseId: big().references(() => cases.id, { onDelete: "cascade" }),
    purpose: text().$type<Purpose>().notNull(),
    model: text(),
    /** Not counting the two cache classes. */
    inputTokens: integer().notNull().default(0),
    cacheReadTokens: integer().notNull().default(0),
    cacheWriteTokens: integer().notNull().default(0),
    /** Reasoning included. */
    outputTokens: integer().notNull().default(0),
    reasoningTokens: integer().notNull().default(0),
    usd: doublePrecision().notNull(),
    /** The price is the fallback, or the call never reported its usage and its reservation stands. */
    estimated: boolean().notNull(),
    createdAt: now(),
  },
  (table) => [index().on(table.caseId), index().on(table.repositoryId, table.createdAt)],
);

export type Repository = typeof repositories.$inferSelect;
export type CaseRow = typeof cases.$inferSelect;
