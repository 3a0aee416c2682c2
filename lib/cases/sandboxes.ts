/** A sandbox's name says which case owns it, so that any process can find it and end it. */
import { randomBytes } from "node:crypto";
import { and, count, eq, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { cases } from "#db/schema.ts";
import type { Sandboxes } from "#lib/sandbox/sandbox.ts";
import { isUnleased } from "./lease.ts";

export const newSandboxPrefix = (caseId: number) => `case-${caseId}-${randomBytes(4).toString("hex")}`;

export function ownerOf(sandboxName: string): number | undefined {
  const [, id] = sandboxName.match(/^case-(\d+)-/) ?? [];
  return id === undefined ? undefined : Number(id);
}

export async function destroySandboxes(sandboxes: Sandboxes, caseId: number): Promise<void> {
  const owned = (await sandboxes.list()).filter((name) => ownerOf(name) === caseId);
  await Promise.all(owned.map((name) => sandboxes.destroy(name)));
}

/** Postgres cannot look inside JSON that holds a NUL, as a command's output may. */
export const holdsSandboxes = sql`${cases.work}::text like '%"sandboxes":%'`;

/**
 * A case keeps its sandboxes, and its commands run on, while it waits for a turn or a retry. No other opens any
 * once `most` of its repository's cases are waiting so, or twice as many in all. No repository counts for more
 * than `most` of those, or one that failed on many workers would stop the rest.
 */
export async function hasRoomForSandboxes(db: Db, repositoryId: number, most: number): Promise<boolean> {
  const idle = await db
    .select({ id: cases.repositoryId, held: count() })
    .from(cases)
    .where(and(eq(cases.group, "working"), isUnleased, holdsSandboxes))
    .groupBy(cases.repositoryId);
  const inAll = idle.reduce((sum, { held }) => sum + Math.min(held, most), 0);
  return inAll < 2 * most && !idle.some(({ id, held }) => id === repositoryId && held >= most);
}
