import { type Context, Hono } from "hono";
import { readCase } from "#lib/views/case.ts";
import { apiRows } from "#lib/views/case-list.ts";
import { readConsoleList } from "#lib/views/console-list.ts";
import { type PatchKind, readPatch } from "#lib/views/patch.ts";
import { caseQuery, listQuery } from "#lib/views/query.ts";
import { refusals } from "#lib/views/refusals.ts";
import { actions } from "./actions.ts";
import { answer, bodyOf, fail, idOf, type Ops, queryOf, scopeOf } from "./context.ts";
import { follow } from "./follow.ts";

export const caseRoutes = new Hono<Ops>().basePath("/cases");

caseRoutes.get("/", async (c) => {
  const query = queryOf(c, listQuery);
  const { db, repositories, incomplete } = await scopeOf(c, { repo: query.repo });
  const groups = await readConsoleList(db, repositories, query, apiRows);
  return c.json({ cases: groups.flatMap(({ cases }) => cases), incomplete });
});

caseRoutes.get("/:id", async (c) =>
  c.json(await readCase(c.var.docket.db, c.var.case, queryOf(c, caseQuery).before)),
);

caseRoutes.get("/:id/follow", follow);
caseRoutes.get("/:id/patches/:candidate", (c) => download(c, "candidate"));
caseRoutes.get("/:id/checkpoints/:checkpoint", (c) => download(c, "checkpoint"));

async function download(c: Context<Ops>, kind: PatchKind) {
  const { row } = c.var.case;
  const id = idOf(c, kind);
  const patch = await readPatch(c.var.docket.db, row.id, id, kind);
  return c.body(new Uint8Array(patch ?? fail(404, `This case has no such ${kind}.`)), 200, {
    "content-type": "text/x-diff",
    "content-disposition": `attachment; filename="docket-${row.subject}-${kind}-${id}.patch"`,
  });
}

for (const { name, schema, run } of actions) {
  caseRoutes.post(`/:id/${name}`, async (c) => {
    const target = { docket: c.var.docket, row: c.var.case.row, viewer: c.var.viewer };
    return answer(c, { words: (await run(target, await bodyOf(c, schema))) || fail(409, refusals[409]) });
  });
}
