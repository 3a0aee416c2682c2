/** Everything that the console shows of one case. The caller has checked the viewer's permission. */
import { asc, eq } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { events } from "#db/schema.ts";
import type { MaintainedCase } from "#lib/auth/access.ts";
import { activeRun, type Facts, foldEvents } from "#lib/cases/facts.ts";
import { settingsOf } from "#lib/cases/repositories.ts";
import { readCosts } from "./costs.ts";
import { decisionOf } from "./decision.ts";
import { diffOf, readPatch } from "./patch.ts";
import { summarize } from "./summary.ts";
import { describeEvent } from "./timeline.ts";
import { readTranscriptPage } from "./transcript.ts";
import { readWrites } from "./writes.ts";

export type CaseView = Awaited<ReturnType<typeof readCase>>;
export type CandidateView = NonNullable<CaseView["candidate"]>;

export async function readCase(db: Db, { row, repository }: MaintainedCase, before?: number) {
  const log = await db.select().from(events).where(eq(events.caseId, row.id)).orderBy(asc(events.id));
  const facts = foldEvents(log.map(({ id, data }) => ({ ...data, id })));
  const [candidate, transcript, writes, costs] = await Promise.all([
    readNewestCandidate(db, row.id, facts),
    readTranscriptPage(db, row.id, before),
    readWrites(db, row.id),
    readCosts(db, row.id),
  ]);
  const { run, report } = facts;
  const approved = activeRun(facts)?.report ?? report;
  return {
    ...summarize(row, repository),
    isPrivate: repository.isPrivate,
    dryRun: repository.dryRun || facts.dryRun,
    decision: decisionOf(facts),
    report,
    /** The text that the author works from, where the report has been edited since. */
    approvedReport: approved.title === report.title && approved.body === report.body ? null : approved,
    handOff: facts.handOff ? { cause: facts.handOff.cause, detail: facts.handOff.detail } : null,
    question: activeRun(facts)?.question ?? null,
    declined: run?.ending?.kind === "skipped" ? run.ending.reason : null,
    lastError: row.lastError,
    plan: run?.plan ?? [],
    candidate,
    timeline: log.map(({ id, data, createdAt }) => ({
      id,
      type: data.type,
      words: describeEvent(data),
      at: createdAt,
    })),
    transcript,
    writes,
    costs,
    budgetUsd: settingsOf(repository).settings.budget.perCase + facts.extraBudgetUsd,
  };
}

async function readNewestCandidate(db: Db, caseId: number, facts: Facts) {
  const candidate = facts.run?.candidate ?? facts.earlierReproduction;
  if (!candidate) return null;
  const patch = await readPatch(db, caseId, candidate.id);
  return { ...candidate, diff: diffOf(patch?.toString() ?? "") };
}
