import { eq } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { cases } from "#db/schema.ts";
import type { Stop } from "./events.ts";
import type { Facts } from "./facts.ts";
import { voidIntents } from "./intents.ts";
import { appendLocked, type NewEvent, readFacts, withCaseLocked } from "./log.ts";
import { statuses, statusOf } from "./status.ts";

/**
 * Ends a case without its lease, and says whether it did. The raised token shuts out the worker, whose
 * lease is left to run so that a write in flight lands before the clean-up starts.
 */
export function cancelCase(db: Db, caseId: number, stop: Stop & Pick<NewEvent, "key">): Promise<boolean> {
  return withCaseLocked(db, caseId, async (tx, row) => {
    if (!applies(stop, await readFacts(tx, caseId))) return false;
    const facts = await appendLocked(tx, row, [{ type: "stopped", ...stop }]);
    if (facts.stop?.id !== facts.lastEventId) return false;
    await voidIntents(tx, caseId);
    await tx
      .update(cases)
      .set({ fence: row.fence + 1, failures: 0 })
      .where(eq(cases.id, caseId));
    return true;
  });
}

type Moment = { at: string; commentId?: number | undefined };

/** GitHub's times are whole seconds. Within one, comment ids still give the order. */
export function isBefore(first: Moment, second: Moment): boolean {
  if (first.commentId && second.commentId) return first.commentId < second.commentId;
  return first.at.slice(0, 19) < second.at.slice(0, 19);
}

function applies(stop: Stop, facts: Facts): boolean {
  // A second stop is logged all the same, so that an approval from between the two cannot arrive late.
  if (facts.stop) return isBefore(facts.stop, stop);
  const status = statusOf(facts);
  // A finished proof still follows its pull request.
  if (statuses[status].group === "done" && status !== "proved") return false;
  if (stop.via === "console" || stop.via === "uninstalled" || stop.via === "transferred") return true;
  return !facts.run?.approvals.some(({ at, comment }) => isBefore(stop, { at, commentId: comment?.id }));
}
