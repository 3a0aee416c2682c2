/** What has happened in a case since a cursor. One case's rows are written under its lock, so their ids only rise. */
import { and, asc, eq, gt } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { events, messages } from "#db/schema.ts";
import { toLogged } from "#lib/cases/log.ts";
import { describeEvent } from "./timeline.ts";
import { resultsOf, type Turn, turnsOf } from "./transcript.ts";

/** `cursor` is the last event's id and the last message's, as in `12-340`. */
export type News = { cursor: string; at: Date } & (
  | { kind: "event"; type: string; words: string }
  | { kind: "message"; turns: Turn[]; results: string[] }
);

export const cursorPattern = /^\d{1,15}-\d{1,15}$/;

const rowsAtOnce = 200;

export async function readNews(db: Db, caseId: number, cursor: string): Promise<News[]> {
  let [eventId = 0, messageId = 0] = cursor.split("-").map(Number);
  const logged = await db
    .select()
    .from(events)
    .where(and(eq(events.caseId, caseId), gt(events.id, eventId)))
    .orderBy(asc(events.id))
    .limit(rowsAtOnce);
  const said = await db
    .select()
    .from(messages)
    .where(and(eq(messages.caseId, caseId), gt(messages.id, messageId)))
    .orderBy(asc(messages.id))
    .limit(rowsAtOnce);

  const hasMoreEvents = logged.length === rowsAtOnce;
  const news: News[] = [];
  function tellEvents(until?: Date) {
    for (let row = logged[0]; row && (!until || row.createdAt < until); row = logged[0]) {
      logged.shift();
      eventId = row.id;
      const words = describeEvent(toLogged(row));
      news.push({
        cursor: `${eventId}-${messageId}`,
        at: row.createdAt,
        kind: "event",
        type: row.data.type,
        words,
      });
    }
  }
  for (const row of said) {
    tellEvents(row.createdAt);
    // An event that is not yet read may come before this message.
    if (hasMoreEvents && logged.length === 0) return news;
    messageId = row.id;
    const content = { turns: turnsOf([row]), results: resultsOf(row) };
    news.push({ cursor: `${eventId}-${messageId}`, at: row.createdAt, kind: "message", ...content });
  }
  if (said.length < rowsAtOnce) tellEvents();
  return news;
}
