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

const messagesAtOnce = 200;

export async function readNews(db: Db, caseId: number, cursor: string): Promise<News[]> {
  let [eventId = 0, messageId = 0] = cursor.split("-").map(Number);
  const logged = await db
    .select()
    .from(events)
    .where(and(eq(events.caseId, caseId), gt(events.id, eventId)))
    .orderBy(asc(events.id));
  const said = await db
    .select()
    .from(messages)
    .where(and(eq(messages.caseId, caseId), gt(messages.id, messageId)))
    .orderBy(asc(messages.id))
    .limit(messagesAtOnce);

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
    messageId = row.id;
    const content = { turns: turnsOf([row]), results: resultsOf(row) };
    news.push({ cursor: `${eventId}-${messageId}`, at: row.createdAt, kind: "message", ...content });
  }
  if (said.length < messagesAtOnce) tellEvents();
  return news;
}
