import { getDocket } from "#app/docket.ts";
import { log } from "#lib/config/log.ts";
import { throttledOnVercel } from "#lib/limits/requests.ts";
import { readBoard } from "#lib/views/board.ts";
import { cacheControl, cached, etagOf, isUnchanged } from "#lib/views/cache.ts";
import { apiRows } from "#lib/views/case-list.ts";
import { listQuery, paramsOf, parseFields } from "#lib/views/query.ts";

export const dynamic = "force-dynamic";

export async function GET(request: Request) {
  const refusal = throttledOnVercel(request);
  if (refusal) return refusal;
  try {
    const { body, etag, problem } = await cached(request.url, () => answer(request.url));
    if (!body) return Response.json({ error: problem }, { status: 400 });
    const headers = { etag, "cache-control": cacheControl };
    return isUnchanged(request.headers, etag)
      ? new Response(null, { status: 304, headers })
      : new Response(uncopied(body), { headers: { ...headers, "content-type": "application/json" } });
  } catch (err) {
    log.error({ err }, "The board could not be read");
    return Response.json({ error: "The cases cannot be read. The server's log says why." }, { status: 503 });
  }
}

/** A response copies the bytes that it is given, and collecting those copies costs more than sending them. */
const uncopied = (bytes: Buffer) =>
  new ReadableStream({
    start(stream) {
      stream.enqueue(bytes);
      stream.close();
    },
  });

async function answer(url: string) {
  const { value: query, problem } = parseFields(listQuery, paramsOf(url));
  if (!query) return { problem };
  const groups = await readBoard((await getDocket()).db, query, apiRows);
  const body = Buffer.from(JSON.stringify({ cases: groups.flatMap(({ cases }) => cases) }));
  return { body, etag: etagOf(body) };
}
