/** The operator's routes, which routes.ts guards. */
import { Hono } from "hono";
import { z } from "zod";
import { isCrossSite } from "#lib/auth/origin.ts";
import { rebuildRows } from "#lib/cases/rebuild.ts";
import { rebuildSpending } from "#lib/costs/spending.ts";
import { replayDelivery, retryNow } from "#lib/intake/retries.ts";
import { diagnose } from "#lib/setup/doctor.ts";
import { counted } from "#lib/views/figures.ts";
import { readOperations } from "#lib/views/operations.ts";
import { operationsQuery } from "#lib/views/query.ts";
import { acted, bodyOf, fail, idOf, number, type Ops, queryOf } from "./context.ts";

export const operationRoutes = new Hono<Ops>();

operationRoutes.get("/operations", async (c) =>
  c.json(await readOperations(c.var.docket, queryOf(c, operationsQuery))),
);

operationRoutes.get("/doctor", async (c) => {
  if (isCrossSite(c.req.raw.headers)) fail(403, "The checks make a paid call, so a link cannot start them.");
  return c.json({ checks: await diagnose(c.var.docket) });
});

operationRoutes.post("/operations/deliveries/:delivery/replay", async (c) => {
  const guid = await replayDelivery(c.var.docket, idOf(c, "delivery"));
  return acted(
    c,
    `replayed the delivery ${guid ?? fail(409, "There is no such delivery, or it is due already.")}`,
  );
});

operationRoutes.post("/operations/jobs/:job/retry", async (c) => {
  const caseId = idOf(c, "job");
  if (!(await retryNow(c.var.docket, caseId))) fail(409, "That case is not waiting out a failure.");
  return acted(c, `retried the job of case ${caseId}`);
});

const rebuild = z.object({ after: number("expected a case's id", (id) => id.int().min(0)).optional() });

operationRoutes.post("/operations/rebuild", async (c) => {
  const { db } = c.var.docket;
  const result = await rebuildRows(db, (await bodyOf(c, rebuild)).after);
  if (result.next === null) await rebuildSpending(db);
  return acted(
    c,
    `checked ${counted(result.checked, "row")} of the board, and mended ${result.mended}`,
    result,
  );
});
