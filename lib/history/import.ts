/** Copies issues from GitHub a page at a time. The first import and each later catch-up are the same pass. */
import { and, eq, isNotNull } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { type History, histories } from "#db/history-schema.ts";
import type { Connect } from "#lib/github/client.ts";
import { readIssuePage } from "#lib/github/past-issues.ts";
import { markStale, setHistory } from "./histories.ts";
import { storeIssues } from "./issues.ts";

/** A pass that is under way. `until` is the newest change that it began with. */
export type Pass = { cursor: string; until: string };

/** Points of the hourly limit that are left to other repositories' catch-ups. */
const reserve = 500;

export class RateLimited extends Error {
  waitMs: number;
  constructor(resetAt: string) {
    super(`GitHub's rate limit is nearly spent. The import goes on at ${resetAt}.`);
    this.waitMs = Math.max(1000, Date.parse(resetAt) - Date.now());
  }
}

/** Has every issue read again, and not only those that changed. */
export async function restartImport(db: Db, repositoryId: number): Promise<void> {
  await setHistory(db, repositoryId, { importedUntil: null, pass: null });
  await markStale(db, repositoryId);
}

export async function importPage(db: Db, connect: Connect, history: History): Promise<void> {
  const { repositoryId, importedUntil, pass } = history;
  // Cleared first, so that news during the pass calls for another.
  if (!pass) await setHistory(db, repositoryId, { isStale: false, pass: { cursor: "", until: "" } });
  const page = await readIssuePage(connect, { since: importedUntil, cursor: pass?.cursor || undefined });
  await storeIssues(db, repositoryId, page.issues);

  const until = pass?.until || page.issues[0]?.updatedAt || importedUntil || "1970-01-01T00:00:00Z";
  const { cursor, rateLimit } = page;
  // A restart while the page was being read stands.
  const goesOn = and(
    isNotNull(histories.pass),
    importedUntil ? isNotNull(histories.importedUntil) : undefined,
  );
  await db
    .update(histories)
    .set(cursor ? { pass: { cursor, until } } : { pass: null, importedUntil: until })
    .where(and(eq(histories.repositoryId, repositoryId), goesOn));
  if (cursor && rateLimit && rateLimit.remaining < reserve) throw new RateLimited(rateLimit.resetAt);
}
