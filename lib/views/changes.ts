/** Every state that a case's work has been in: its candidates, and the checkpoints between them. */
import { desc, eq, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { checkpoints } from "#db/schema.ts";
import type { Logged } from "#lib/cases/events.ts";

export type Changes = Awaited<ReturnType<typeof readChanges>>;

/** Newest first. */
export async function readChanges(db: Db, caseId: number, log: Logged[]) {
  const proofs = log.filter((event) => event.type === "proved");
  return {
    candidates: log
      .filter((event) => event.type === "sealed")
      .reverse()
      .map(({ candidate: { id, paths }, loggedAt }) => ({
        id,
        paths,
        at: new Date(loggedAt),
        verdict: proofs.findLast(({ candidateId }) => candidateId === id)?.proof.verdict ?? null,
      })),
    checkpoints: await db
      .select({
        id: checkpoints.id,
        at: checkpoints.createdAt,
        bytes: sql<number>`length(${checkpoints.patch})`,
      })
      .from(checkpoints)
      .where(eq(checkpoints.caseId, caseId))
      .orderBy(desc(checkpoints.id)),
  };
}
