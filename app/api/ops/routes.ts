/** `/api/ops/*`. The guards come first, so that no route can be added without them. */
import { type Context, Hono } from "hono";
import { z } from "zod";
import { getDocket } from "#app/docket.ts";
import { type MaintainedCase, maintainedCase, maintainedRepositories, noSuchCase } from "#lib/auth/access.ts";
import { isCrossSite } from "#lib/auth/origin.ts";
import { readViewer, signInProblem, type Viewer } from "#lib/auth/session.ts";
import { readEnv } from "#lib/config/env.ts";
import { log } from "#lib/config/log.ts";
import type { Docket } from "#lib/runtime.ts";
import { readCase } from "#lib/views/case.ts";
import { apiRows } from "#lib/views/case-list.ts";
import { readConsoleList } from "#lib/views/console-list.ts";
import { readPatch } from "#lib/views/patch.ts";
import { caseQuery, listQuery, paramsOf, parseFields } from "#lib/views/query.ts";
import { refusals } from "#lib/views/refusals.ts";
import { actions } from "./actions.ts";
import { refuse, returnPath } from "./replies.ts";

type Ops = { Variables: { docket: Docket; viewer: Viewer; case: MaintainedCase } };

export const ops = new Hono<Ops>().basePath("/api/ops");

ops.use(async (c, next) => {
  c.header("cache-control", "private, no-store");
  const env = readEnv();
  const { headers, method } = c.req.raw;
  const viewer = await readViewer(env, headers);
  if (!viewer) return refuse(c, 401, signInProblem(env) ?? "Sign in first, at /sign-in.");
  if (method !== "GET" && method !== "HEAD" && isCrossSite(headers))
    return c.json({ error: "This request came from another site. Use the console's own pages." }, 403);
  c.set("viewer", viewer);
  c.set("docket", await getDocket());
  await next();
});

ops.use("/cases/:id/*", async (c, next) => {
  const found = await maintainedCase(c.var.docket, c.var.viewer, c.req.param("id"));
  if (!found) return refuse(c, 404, noSuchCase);
  c.set("case", found);
  await next();
});

ops.get("/cases", async (c) => {
  const { value: query, problem } = parseFields(listQuery, paramsOf(c.req.url));
  if (!query) return refuse(c, 400, problem);
  const { repositories, unanswered } = await maintainedRepositories(c.var.docket, c.var.viewer);
  const groups = await readConsoleList(c.var.docket.db, repositories, query, apiRows);
  return c.json({ cases: groups.flatMap(({ cases }) => cases), incomplete: unanswered });
});

ops.get("/cases/:id", async (c) => {
  const { value: query, problem } = parseFields(caseQuery, paramsOf(c.req.url));
  if (!query) return refuse(c, 400, problem);
  return c.json(await readCase(c.var.docket.db, c.var.case, query.before));
});

ops.get("/cases/:id/patches/:candidate{[0-9]{1,15}}", async (c) => {
  const { row } = c.var.case;
  const candidateId = Number(c.req.param("candidate"));
  const patch = await readPatch(c.var.docket.db, row.id, candidateId);
  if (!patch) return refuse(c, 404, "This case has no such candidate.");
  return c.body(new Uint8Array(patch), 200, {
    "content-type": "text/x-diff",
    "content-disposition": `attachment; filename="docket-${row.subject}-${candidateId}.patch"`,
  });
});

for (const [name, act] of actions) {
  ops.post(`/cases/:id/${name}`, async (c) => {
    const { docket, viewer } = c.var;
    const fields = await fieldsOf(c);
    if (!fields) return refuse(c, 400, "The body must be a JSON object or a form.");
    const { value: acted, problem } = await act({ docket, row: c.var.case.row, by: viewer.login }, fields);
    if (problem !== undefined) return refuse(c, 400, problem);
    if (!acted) return refuse(c, 409, refusals[409]);
    const back = returnPath(c);
    return back ? c.redirect(back, 303) : c.json({ acted });
  });
}

ops.notFound((c) => refuse(c, 404, "There is no such route. See docs/console.md for the list."));

ops.onError((err, c) => {
  log.error({ err }, "A console request failed");
  return refuse(c, 500, refusals[500]);
});

async function fieldsOf(c: Context): Promise<Record<string, unknown> | undefined> {
  try {
    if (c.req.header("content-type")?.includes("form")) return await c.req.parseBody();
    return z.record(z.string(), z.unknown()).parse(JSON.parse((await c.req.text()) || "{}"));
  } catch {
    return undefined;
  }
}
