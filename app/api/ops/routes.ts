/** `/api/ops/*`. The guards come first, so that no route can be added without them. */
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { getDocket } from "#app/docket.ts";
import { maintainedCase, maintainedRepository, noSuchCase, noSuchRepository } from "#lib/auth/access.ts";
import { isOperator, notAnOperator } from "#lib/auth/operators.ts";
import { isCrossSite } from "#lib/auth/origin.ts";
import { readViewer, signInProblem } from "#lib/auth/session.ts";
import { viewerOfToken } from "#lib/auth/tokens.ts";
import { readEnv } from "#lib/config/env.ts";
import { log } from "#lib/config/log.ts";
import { readOnlyReason } from "#lib/config/preview.ts";
import { refusals } from "#lib/views/refusals.ts";
import { backlogRoutes } from "./backlog.ts";
import { caseRoutes } from "./cases.ts";
import { fail, type Ops } from "./context.ts";
import { operationRoutes } from "./operations.ts";
import { overviewRoutes } from "./overviews.ts";
import { refuse } from "./replies.ts";
import { repositoryRoutes } from "./repositories.ts";
import { tokenRoutes } from "./tokens.ts";

export const ops = new Hono<Ops>().basePath("/api/ops");

const badToken = "The token is not known, was revoked or has expired. Make a new one at /console/tokens.";

ops.use(async (c, next) => {
  c.header("cache-control", "private, no-store");
  const env = readEnv();
  const { headers, method } = c.req.raw;
  const secret = headers.get("authorization")?.match(/^bearer +(.*)$/i)?.[1];
  const viewer = await (secret ? viewerOfToken((await getDocket()).db, secret) : readViewer(env, headers));
  if (!viewer)
    return refuse(c, 401, secret ? badToken : (signInProblem(env) ?? "Sign in first, at /sign-in."));
  if (method !== "GET" && method !== "HEAD") {
    if (isCrossSite(headers))
      return c.json({ error: "This request came from another site. Use the console's own pages." }, 403);
    const readOnly = readOnlyReason(env);
    if (readOnly) fail(409, readOnly);
  }
  c.set("viewer", viewer);
  c.set("docket", await getDocket());
  await next();
});

ops.use("/cases/:id/*", async (c, next) => {
  const found =
    (await maintainedCase(c.var.docket, c.var.viewer, c.req.param("id"))) ?? fail(404, noSuchCase);
  c.set("case", found);
  c.set("repository", found.repository);
  await next();
});

ops.use("/repositories/:id/*", async (c, next) => {
  const repository = await maintainedRepository(c.var.docket, c.var.viewer, c.req.param("id"));
  c.set("repository", repository ?? fail(404, noSuchRepository));
  await next();
});

for (const path of ["/operations/*", "/doctor"]) {
  ops.use(path, async (c, next) => {
    if (!(await isOperator(c.var.docket, c.var.viewer))) fail(403, notAnOperator);
    await next();
  });
}

for (const routes of [
  caseRoutes,
  overviewRoutes,
  repositoryRoutes,
  backlogRoutes,
  tokenRoutes,
  operationRoutes,
])
  ops.route("/", routes);

ops.notFound((c) => refuse(c, 404, "There is no such route. See docs/api.md for the list."));

ops.onError((err, c) => {
  if (err instanceof HTTPException) return refuse(c, err.status, err.message);
  log.error({ err }, "A console request failed");
  return refuse(c, 500, refusals[500]);
});
