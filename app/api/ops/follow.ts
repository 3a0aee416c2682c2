/** A case as server-sent events. A client that comes back with the last id misses nothing and gets nothing twice. */
import { eq } from "drizzle-orm";
import type { Context } from "hono";
import { type SSEStreamingApi, streamSSE } from "hono/streaming";
import type { Db } from "#db/connect.ts";
import { cases } from "#db/schema.ts";
import type { MaintainedCase } from "#lib/auth/access.ts";
import { log } from "#lib/config/log.ts";
import { cursorPattern, readNews } from "#lib/views/news.ts";
import { summarize } from "#lib/views/summary.ts";
import { fail, type Ops } from "./context.ts";

const pollMs = 500;
/** It must end within a host's time limit, and coming back has the viewer's permission checked again. */
const lifeMs = 45_000;

export function follow(c: Context<Ops>): Response {
  const cursor = c.req.header("last-event-id") || c.req.query("after") || "0-0";
  if (!cursorPattern.test(cursor)) fail(400, "Last-Event-ID must be the id of an event of this stream.");
  const response = streamSSE(c, (stream) =>
    send(stream, c.var.docket.db, c.var.case, cursor).catch((err) =>
      log.error({ err }, "A follow stream failed"),
    ),
  );
  // Compression would hold the events back.
  response.headers.set("cache-control", "private, no-store, no-transform");
  response.headers.set("x-accel-buffering", "no");
  return response;
}

async function send(
  stream: SSEStreamingApi,
  db: Db,
  { row: { id }, repository }: MaintainedCase,
  after: string,
) {
  let cursor = after;
  let status: string | undefined;
  for (const end = Date.now() + lifeMs; !stream.aborted && Date.now() < end; ) {
    // Read first, so that a status is never sent before what led to it.
    const [row] = await db.select().from(cases).where(eq(cases.id, id));
    const news = await readNews(db, id, cursor);
    for (const { cursor: next, ...item } of news) {
      await stream.writeSSE({ id: next, event: item.kind, data: JSON.stringify(item) });
      cursor = next;
    }
    if (news.length > 0) continue;
    if (row && row.status !== status) {
      const summary = { kind: "status", ...summarize(row, repository) };
      await stream.writeSSE({ id: cursor, event: "status", data: JSON.stringify(summary) });
    }
    if (!row || row.group === "done") return;
    status = row.status;
    await stream.sleep(pollMs);
  }
}
