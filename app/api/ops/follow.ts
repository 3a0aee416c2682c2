/** A case as server-sent events. A client that comes back with the last id misses nothing and gets nothing twice. */
import { eq } from "drizzle-orm";
import type { Context } from "hono";
import { streamSSE } from "hono/streaming";
import { cases } from "#db/schema.ts";
import { log } from "#lib/config/log.ts";
import { cursorPattern, readNews } from "#lib/views/news.ts";
import { summarize } from "#lib/views/summary.ts";
import { fail, type Ops } from "./context.ts";

const pollMs = 500;
/** It must end within a host's time limit, and coming back has the viewer's permission checked again. */
const lifeMs = 45_000;

export function follow(c: Context<Ops>): Response {
  const { docket, repository } = c.var;
  const caseId = c.var.case.row.id;
  let cursor = c.req.header("last-event-id") || c.req.query("after") || "0-0";
  if (!cursorPattern.test(cursor)) fail(400, "Last-Event-ID must be the id of an event of this stream.");

  const response = streamSSE(
    c,
    async (stream) => {
      let status: string | undefined;
      for (const end = Date.now() + lifeMs; !stream.aborted && Date.now() < end; ) {
        // Read first, so that a status is never sent before what led to it.
        const [row] = await docket.db.select().from(cases).where(eq(cases.id, caseId));
        const news = await readNews(docket.db, caseId, cursor);
        for (const { cursor: id, ...item } of news) {
          await stream.writeSSE({ id, event: item.kind, data: JSON.stringify(item) });
          cursor = id;
        }
        if (news.length > 0) continue;
        if (row && row.status !== status) {
          const summary = { kind: "status", ...summarize(row, repository) };
          await stream.writeSSE({ id: cursor, event: "status", data: JSON.stringify(summary), retry: 1000 });
        }
        if (!row || row.group === "done") return;
        status = row.status;
        await stream.sleep(pollMs);
      }
    },
    async (err) => log.error({ err, caseId }, "A follow stream failed"),
  );
  // Compression would hold the events back.
  response.headers.set("cache-control", "private, no-store, no-transform");
  response.headers.set("x-accel-buffering", "no");
  return response;
}
