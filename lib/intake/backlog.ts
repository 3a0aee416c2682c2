/** Turns the backlog's proposals into cases, so that their writes pass the gate like any other. */
import { and, desc, eq, inArray, type SQL, sql } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { pastIssues, proposals } from "#db/history-schema.ts";
import { openCase } from "#lib/cases/log.ts";
import { pastIssueColumns, setHistory } from "#lib/history/histories.ts";
import { isOfOpenIssue, proposalsIn } from "#lib/history/proposals.ts";
import { approve } from "./actions.ts";
import type { Store } from "./audited.ts";

/** With a label and a comment on each at worst, this stays under GitHub's 80 writes a minute and 500 an hour. */
export const batch = { size: 30, everyMs: 8 * 60_000 };

export const mostApprovals = 25;

const isAccepted = eq(proposals.state, "accepted");

const waiting = (db: Db, repositoryId: number, which: SQL | undefined, most: number) =>
  db
    .select({ proposal: proposals, issue: pastIssueColumns })
    .from(proposals)
    .innerJoin(pastIssues, isOfOpenIssue)
    .where(and(proposalsIn(repositoryId), which))
    .orderBy(desc(proposals.number))
    .limit(most);

type Waiting = Awaited<ReturnType<typeof waiting>>[number];

export async function hasAccepted({ db }: Store, repositoryId: number): Promise<boolean> {
  const found = await db
    .select({ number: proposals.number })
    .from(proposals)
    .innerJoin(pastIssues, isOfOpenIssue)
    .where(and(proposalsIn(repositoryId), isAccepted))
    .limit(1);
  return found.length > 0;
}

export async function applyBatch({ db, wake }: Store, repositoryId: number): Promise<void> {
  const accepted = await waiting(db, repositoryId, isAccepted, batch.size);
  for (const each of accepted) await wake({ name: "advance", caseId: await apply(db, each) });
  // A small batch uses up only its share of the wait.
  const unusedSeconds = ((1 - accepted.length / batch.size) * batch.everyMs) / 1000;
  await setHistory(db, repositoryId, { appliedAt: sql`now() - make_interval(secs => ${unusedSeconds})` });
}

/**
 * Applies them, starts a fix for each, and says how many there were. Call it in a transaction, so that no step
 * sees a case between its triage and its approval.
 */
export async function approveProposals(store: Store, repositoryId: number, numbers: number[], by: string) {
  const isChosen = and(inArray(proposals.number, numbers), eq(proposals.isWork, true));
  const chosen = await waiting(store.db, repositoryId, isChosen, mostApprovals);
  for (const { proposal, issue } of chosen) {
    const caseId = await apply(store.db, { proposal: { ...proposal, isWork: false }, issue });
    await approve(store, caseId, { by, via: "console", goal: "fix", report: reportOf(issue) });
  }
  return chosen.length;
}

const reportOf = ({ title, body, author }: Waiting["issue"]) => ({ title, body, author });

async function apply(db: Db, { proposal, issue }: Waiting): Promise<number> {
  const { repositoryId, number, triage, labelling, isWork } = proposal;
  // A case that was opened meanwhile has a triage of its own, and gets nothing from here.
  const caseId = await openCase(db, { repositoryId, subject: number, track: "fix" }, [
    { type: "reported", issue: number, report: reportOf(issue), at: issue.createdAt },
    { type: "triaged", triage, labelling, isBacklog: true, seen: 0 },
  ]);
  await db
    .update(proposals)
    .set({ state: "applied", isWork })
    .where(and(proposalsIn(repositoryId), eq(proposals.number, number)));
  return caseId;
}
