/** The audit log. The console enters its own actions, and what people do on GitHub comes from the events. */
import type { Db } from "#db/connect.ts";
import { audit } from "#db/console-schema.ts";
import type { CaseRow } from "#db/schema.ts";
import type { Viewer } from "#lib/auth/session.ts";
import type { CaseEvent } from "./events.ts";

export type About = { repositoryId?: number; caseId?: number };

/** `words` follow the person's name, as in "paused the repository". */
export async function recordAction(db: Db, { login, id, token }: Viewer, words: string, about: About = {}) {
  await db
    .insert(audit)
    .values({ by: login, accountId: id, via: token ? `token ${token}` : "console", words, ...about });
}

/** Call it with the events that were just stored, in their transaction. */
export async function recordEvents(tx: Db, row: CaseRow, stored: { key: string | null; data: CaseEvent }[]) {
  const entries = stored.flatMap(({ key, data }) => {
    const words = /^(delivery|comment):/.test(key ?? "") && describeAction(data);
    return words && "by" in data
      ? [{ by: data.by, via: "GitHub", words, repositoryId: row.repositoryId, caseId: row.id }]
      : [];
  });
  if (entries.length) await tx.insert(audit).values(entries);
}

function describeAction(event: CaseEvent): string | undefined {
  switch (event.type) {
    case "approved":
      return `approved: ${event.goal}`;
    case "stopped":
      return "cancelled the case";
    case "released":
      return `published candidate ${event.candidateId}`;
    case "budget-raised":
      return `raised the budget by $${event.usd.toFixed(2)}`;
    case "waived":
      return `waived the proof of ${event.commit.slice(0, 7)}`;
    case "refused":
      return `made a request that was refused (${event.why})`;
  }
}
