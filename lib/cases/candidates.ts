/** The bodies of candidates, which are too large for the log. */
import { eq } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { candidates } from "#db/schema.ts";
import type { CandidateFile } from "./events.ts";

export type Change = { patch: Buffer; files: CandidateFile[] };

export async function storeCandidate(db: Db, caseId: number, change: Change): Promise<number> {
  const [row] = await db
    .insert(candidates)
    .values({ caseId, ...change })
    .returning({ id: candidates.id });
  if (!row) throw new Error("The candidate was not stored.");
  return row.id;
}

export async function readCandidate(db: Db, id: number): Promise<Change> {
  const [row] = await db.select().from(candidates).where(eq(candidates.id, id));
  if (!row) throw new Error(`There is no candidate ${id}.`);
  return row;
}
