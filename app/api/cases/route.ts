import { getDocket } from "#app/docket.ts";
import { log } from "#lib/config/log.ts";
import { readBoard } from "#lib/views/board.ts";
import { apiRows } from "#lib/views/case-list.ts";
import { listQuery, paramsOf, parseFields } from "#lib/views/query.ts";

export const dynamic = "force-dynamic";

export async function GET(request: Request) {
  const { value: query, problem } = parseFields(listQuery, paramsOf(request.url));
  if (!query) return Response.json({ error: problem }, { status: 400 });
  try {
    const groups = await readBoard((await getDocket()).db, query, apiRows);
    return Response.json({ cases: groups.flatMap(({ cases }) => cases) });
  } catch (err) {
    log.error({ err }, "The board could not be read");
    return Response.json({ error: "The cases cannot be read. The server's log says why." }, { status: 503 });
  }
}
