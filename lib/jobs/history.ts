/** One repository's background work, in this order: import, learn, index, and then the backlog. */
import type { History } from "#db/history-schema.ts";
import type { Repository } from "#db/schema.ts";
import { findRepository, settingsOf } from "#lib/cases/repositories.ts";
import { log, messageOf } from "#lib/config/log.ts";
import { proposeUntil } from "#lib/engine/backlog.ts";
import { rateLimitMs } from "#lib/github/client.ts";
import { claimHistory, readHistory, releaseHistory, setHistory } from "#lib/history/histories.ts";
import { importPage, RateLimited } from "#lib/history/import.ts";
import { relearn, restLeftMs } from "#lib/history/lessons.ts";
import { indexIssues } from "#lib/history/recall.ts";
import { applyBatch, batch, hasAccepted } from "#lib/intake/backlog.ts";
import type { Docket } from "#lib/runtime.ts";

const sliceMs = 20_000;

/** A missed delivery delays the history by no more than this. */
const dayMs = 24 * 60 * 60_000;

export async function tendHistory(docket: Docket, repositoryId: number): Promise<"again" | "later"> {
  const { db } = docket;
  if (!(await claimHistory(db, repositoryId))) return "later";
  let [waitMs, failures] = [0, 0];
  try {
    for (const end = Date.now() + sliceMs; waitMs === 0 && Date.now() < end; ) {
      const [history, repository] = [
        await readHistory(db, repositoryId),
        await findRepository(db, repositoryId),
      ];
      if (!history || !repository) return "later";
      failures = history.failures;
      waitMs = await nextPiece(docket, repository, history, end);
    }
    if (waitMs === dayMs) await setHistory(db, repositoryId, { isStale: true });
    await releaseHistory(db, repositoryId, waitMs);
    return waitMs === 0 ? "again" : "later";
  } catch (error) {
    log.warn({ err: error, repositoryId }, "The history could not be brought up to date");
    const asked = error instanceof RateLimited ? error.waitMs : rateLimitMs(error);
    await releaseHistory(
      db,
      repositoryId,
      asked ?? Math.min(5000 * 2 ** failures, 60 * 60_000),
      messageOf(error),
    );
    return "later";
  }
}

/** Does one piece of work and returns 0, or else how long to wait. */
async function nextPiece(
  docket: Docket,
  repository: Repository,
  history: History,
  end: number,
): Promise<number> {
  const { db } = docket;
  const { repositoryId, backlog, appliedAt } = history;
  const learnInMs = history.hasNewLabels || !history.learnedAt ? restLeftMs(history) : dayMs;
  const isApplying = await hasAccepted(docket, repositoryId);
  const applyInMs = isApplying ? Math.max(0, Number(appliedAt) + batch.everyMs - Date.now()) : dayMs;

  if (applyInMs === 0) await applyBatch(docket, repositoryId);
  else if (history.isStale || history.pass) await importPage(db, docket.forge(repository).connect, history);
  else if (learnInMs === 0)
    await relearn(db, repositoryId, Object.values(settingsOf(repository).settings.labels));
  else if (await indexIssues(db, repositoryId, "oldest")) return 0;
  else if (backlog && !backlog.isOver) await proposeUntil(end, docket, repository, backlog);
  else return Math.min(learnInMs, applyInMs);
  return 0;
}
