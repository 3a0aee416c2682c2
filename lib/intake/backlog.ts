/** Turns the backlog's proposals into cases, so that their writes pass the gate like any other. */
import { and, desc, eq, inArray, type SQL, sql } from "drizzle-orm";
import { pastIssues, proposals } from "#db/history-schema.ts";
import type { Approval } from "#lib/cases/events.ts";
import { openCase } from "#lib/cases/log.ts";
import { setHistory } from "#lib/history/histories.ts";
import { isOfOpenIssue, proposalsIn } from "#lib/history/proposals.ts";
import type { Docket } from "#lib/runtime.ts";
import { approve } from "./actions.ts";

/** With a label and a comment on each at worst, this stays under GitHub's 80 writes a minute and 500 an hour. */
export const batch = { size: 30, everyMs: 8 * 60_000 };

export const mostApprovals = 25;

const waiting = (docket: Docket, repositoryId: number, which: SQL | undefined, most: number) =>
  docket.db
    .select({ proposal: proposals, issue: pastIssues })
    .from(proposals)
    .innerJoin(pastIssues, isOfOpenIssue)
    .where(and(proposalsIn(repositoryId), which))
    .orderBy(desc(proposals.number))
    .limit(most);

type Waiting = Awaited<ReturnType<typeof waiting>>[number];

export async function hasAccepted(docket: Docket, repositoryId: number): Promise<boolean> {
  return (await waiting(docket, repositoryId, eq(proposals.state, "accepted"), 1)).length > 0;
}

export async function applyBatch(docket: Docket, repositoryId: number): Promise<void> {
  const accepted = await waiting(docket, repositoryId, eq(proposals.state, "accepted"), batch.size);
  for (const each of accepted) await apply(docket, each);
  // A small batch uses up only its share of the wait.
  const unusedSeconds = ((1 - accepted.length / batch.size) * batch.everyMs) / 1000;
  await setHistory(docket.db, repositoryId, {
    appliedAt: sql`now() - make_interval(secs => ${unusedSeconds})`,
  });
}

/** Applies them and starts a fix for each. Returns how many it started. */
export async function approveProposals(docket: Docket, repositoryId: number, numbers: number[], by: string) {
  let started = 0;
  for (const each of await waiting(
    docket,
    repositoryId,
    and(inArray(proposals.number, numbers), eq(proposals.isWork, true)),
    mostApprovals,
  )) {
    const { title, body, author } = each.issue;
    const approval = {
      by,
      via: "console",
      goal: "fix",
      at: new Date().toISOString(),
      report: { title, body, author },
    } as const;
    await approve(docket, await apply(docket, each, approval), approval);
    started += 1;
  }
  return started;
}

async function apply(docket: Docket, { proposal, issue }: Waiting, approval?: Approval): Promise<number> {
  const { repositoryId, number, triage, labelling } = proposal;
  const { title, body, author, createdAt: at } = issue;
  // A case that was opened meanwhile has a triage of its own, and gets nothing from here.
  const caseId = await openCase(docket.db, { repositoryId, subject: number, track: "fix" }, [
    { type: "reported", issue: number, report: { title, body, author }, at },
    { type: "triaged", triage, labelling, isBacklog: true, seen: 0 },
    ...(approval ? [{ type: "approved", ...approval } as const] : []),
  ]);
  await docket.wake({ name: "advance", caseId });
  await docket.db
    .update(proposals)
    .set({ state: "applied", isWork: proposal.isWork && !approval })
    .where(and(proposalsIn(repositoryId), eq(proposals.number, number)));
  return caseId;
}
