/** Everything that the console shows of one case. The caller has checked the viewer's permission. */
import type { Db } from "#db/connect.ts";
import type { MaintainedCase } from "#lib/auth/access.ts";
import type { Logged } from "#lib/cases/events.ts";
import { activeRun, type Facts, foldEvents } from "#lib/cases/facts.ts";
import { readLog } from "#lib/cases/log.ts";
import { readinessOf } from "#lib/cases/readiness.ts";
import { settingsOf } from "#lib/cases/repositories.ts";
import { readChanges } from "./changes.ts";
import { readCosts } from "./costs.ts";
import { decisionOf } from "./decision.ts";
import { readHolds } from "./holds.ts";
import { diffOf, readPatch } from "./patch.ts";
import { summarize } from "./summary.ts";
import { timelineOf } from "./timeline.ts";
import { readTranscriptPage } from "./transcript.ts";
import { readWrites } from "./writes.ts";

export type CaseView = Awaited<ReturnType<typeof readCase>>;

export async function readCase(db: Db, { row, repository }: MaintainedCase, before?: number) {
  const log = await readLog(db, row.id);
  const facts = foldEvents(log);
  const [candidate, transcript, writes, costs, holds, changes] = await Promise.all([
    readNewestCandidate(db, row.id, facts),
    readTranscriptPage(db, row.id, before),
    readWrites(db, row.id),
    readCosts(db, row.id),
    readHolds(db, row.id, facts),
    readChanges(db, row.id, log),
  ]);
  const { run, report } = facts;
  const approved = activeRun(facts)?.report ?? report;
  return {
    ...summarize(row, repository),
    repositoryId: repository.id,
    isPrivate: repository.isPrivate,
    pausedBy: repository.pausedBy,
    dryRun: repository.dryRun || facts.dryRun,
    decision: decisionOf(facts, row),
    report,
    /** The text that the author works from, where the report has been edited since. */
    approvedReport: approved.title === report.title && approved.body === report.body ? null : approved,
    declined: run?.ending?.kind === "skipped" ? run.ending.reason : null,
    lastError: row.lastError,
    plan: run?.plan ?? [],
    candidate,
    /** The pull request's newest commit, which a person may have pushed. */
    head: run?.head ? { commit: run.head.commit, proof: run.head.proof ?? null } : null,
    readiness: readinessShown(facts),
    bisect: bisectOf(log),
    timeline: timelineOf(log),
    changes,
    transcript,
    holds,
    writes,
    costs,
    budgetUsd: settingsOf(repository).settings.budget.perCase + facts.extraBudgetUsd,
  };
}

export function readinessShown(facts: Facts) {
  const run = activeRun(facts);
  return run?.pull && run.goal === "fix" ? readinessOf(run.head, run.pull) : null;
}

/** Fixed words and commits only, as the public page shows it too. */
export function bisectOf(log: Logged[]) {
  const result = log.findLast((event) => event.type === "bisected")?.result;
  if (!result) return null;
  const { reason, steps, skipped, culprit, candidates } = result;
  return { reason, steps, skipped: skipped.length, culprit, candidates };
}

export async function readNewestCandidate(db: Db, caseId: number, facts: Facts) {
  const candidate = facts.run?.candidate ?? facts.earlierReproduction;
  if (!candidate) return null;
  const patch = await readPatch(db, caseId, candidate.id);
  return { ...candidate, diff: diffOf(patch?.toString() ?? "") };
}
