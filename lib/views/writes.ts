import { desc, eq } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { intents } from "#db/schema.ts";
import type { Write } from "#lib/cases/intents.ts";

export type WriteView = Awaited<ReturnType<typeof readWrites>>[number];

export const maxWrites = 100;

/** The newest of what Docket sent, will send, or would have sent but for a dry run. */
export async function readWrites(db: Db, caseId: number) {
  const rows = await db
    .select()
    .from(intents)
    .where(eq(intents.caseId, caseId))
    .orderBy(desc(intents.id))
    .limit(maxWrites);
  return rows.reverse().map(({ id, write, state, error, createdAt }) => ({
    id,
    kind: write.kind,
    state,
    error,
    at: createdAt,
    ...describe(write),
  }));
}

function describe(write: Write): { words: string; text: string } {
  const asItIs = { words: write.kind, text: JSON.stringify(write, null, 2) };
  switch (write.kind) {
    case "progress":
      return { words: `Progress comment on #${write.on}`, text: write.body };
    case "reply":
      return { words: `Reply on #${write.on}`, text: write.body };
    case "labels": {
      const changes = [...write.add.map((name) => `+ ${name}`), ...write.remove.map((name) => `- ${name}`)];
      return { words: `Labels on #${write.on}`, text: changes.join("\n") };
    }
    case "commit":
      return { words: `Commit of candidate ${write.candidateId}`, text: write.message };
    case "branch":
      return { words: `Branch ${write.branch}`, text: write.commit };
    case "pull":
      return { words: `Pull request into ${write.target}`, text: `${write.title}\n\n${write.body}` };
    case "check":
      return { words: `Check run ${write.name}`, text: `${write.title}\n\n${write.summary}` };
    default:
      return asItIs;
  }
}
