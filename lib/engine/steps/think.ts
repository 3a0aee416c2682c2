/** Delivers the inbox, or makes one model call. The reply is stored before any of its tools run. */
import { briefing } from "#lib/author/briefing.ts";
import { inbox } from "#lib/author/inbox.ts";
import {
  addEntries,
  conversation,
  lastEventSeen,
  type NewEntry,
  toolCallsOf,
} from "#lib/author/transcript.ts";
import { compact, needsCompaction, turnRequest } from "#lib/author/turn.ts";
import { type NewEvent, readLog } from "#lib/cases/log.ts";
import { BudgetSpent, roomLeft } from "#lib/costs/ledger.ts";
import { worstCaseUsd } from "#lib/costs/metered.ts";
import type { AuthorContext } from "./author.ts";
import { modelFor, modelName } from "./model.ts";

export async function think(context: AuthorContext): Promise<void> {
  const { docket, row, run, key, transcript, commit } = context;
  const store = (entries: NewEntry[], events: NewEvent[] = []) =>
    commit({ events, also: (tx) => addEntries(tx, key, entries) });

  const unread = inbox(await readLog(docket.db, row.id), run, lastEventSeen(transcript));
  if (transcript.length === 0) return store([await brief(context), ...unread]);
  if (unread.length > 0) return store(unread);

  try {
    if (needsCompaction(transcript))
      return await store([await compact(modelFor(context, "compaction"), key, transcript)]);

    const request = turnRequest(key, conversation(transcript));
    // Warned while one more call still fits, the author can hand in what it has.
    const worstCase = worstCaseUsd(docket.env, modelName(context, "author") ?? "", request);
    const room = await roomLeft(docket.db, context.account);
    if (!run.budgetLow && room.usd >= worstCase && room.usd < 2 * worstCase)
      return await store([], [{ type: "budget-low" }]);

    const { message } = await modelFor(context, "author")(request);
    const goesOn = message && toolCallsOf(message).length > 0;
    await store(message ? [{ message }] : [], goesOn ? [] : [afterSilence(context)]);
  } catch (error) {
    if (!(error instanceof BudgetSpent)) throw error;
    await store([], [{ type: "budget-spent", scope: error.scope }]);
  }
}

function afterSilence({ run, transcript, workspace }: AuthorContext): NewEvent {
  const standing = run.candidate?.stage === "held" ? run.candidate : run.head;
  const owesAnswers = run.pull?.findings.length && !run.reminded;
  const isWaiting = run.question !== undefined || (standing?.tree === workspace.tree && !owesAnswers);
  if (isWaiting) return { type: "rested", seen: lastEventSeen(transcript) };
  return run.reminded ? { type: "handed-off", cause: "stalled", detail: "" } : { type: "reminded" };
}

function brief({ sandbox, repository, run, settings, workspace, facts }: AuthorContext): Promise<NewEntry> {
  return briefing(sandbox, {
    repository: `${repository.owner}/${repository.name}`,
    branch: run.base.branch,
    settings,
    build: workspace.build,
    earlierPatch: facts.earlierReproduction?.preview,
  });
}
