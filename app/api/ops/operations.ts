/** The operator's routes, which routes.ts guards. */
import { Hono } from "hono";
import { z } from "zod";
import { isCrossSite } from "#lib/auth/origin.ts";
import { recordAction } from "#lib/cases/audit.ts";
import { rebuildRows } from "#lib/cases/rebuild.ts";
import { rebuildSpending } from "#lib/costs/spending.ts";
import { replayDelivery, retryNow } from "#lib/intake/retries.ts";
import { diagnose } from "#lib/setup/doctor.ts";
import { counted } from "#lib/views/figures.ts";
import { readOperations } from "#lib/views/operations.ts";
import { operationsQuery } from "#lib/views/query.ts";
import { act, answer, bodyOf, fail, idOf, number, type Ops, queryOf } from "./context.ts";

export const operationRoutes = new Hono<Ops>();

operationRoutes.get("/operations", async (c) =>
  c.json(await readOperations(c.var.docket, queryOf(c, operationsQuery))),
);

operationRoutes.get("/doctor", async (c) => {
  if (isCrossSite(c.req.raw.headers)) fail(403, "The checks make a paid call, so a link cannot start them.");
  return c.json({ checks: await diagnose(c.var.docket) });
});

operationRoutes.post("/operations/deliveries/:delivery/replay", (c) =>
  act(c, async (store) => {
    const guid = await replayDelivery(store, idOf(c, "delivery"));
    if (!guid) fail(409, "There is no such delivery, or it is due already.");
    return { words: `replayed the delivery ${guid}` };
  }),
);

operationRoutes.post("/operations/jobs/:job/retry", (c) =>
  act(c, async (store) => {
    const caseId = idOf(c, "job");
    if (!(await retryNow(store, caseId))) fail(409, "That case is not waiting out a failure.");
    return { words: `retried the job of case ${caseId}` };
  }),
);

const rebuild = z.object({ after: number("expected a case's id", (id) => id.int().min(0)).optional() });

operationRoutes.post("/operations/rebuild", async (c) => {
  const { db } = c.var.docket;
  const { after } = await bodyOf(c, rebuild);
  // It takes a transaction for each row, so its entry comes first.
  await recordAction(db, c.var.viewer, "began a rebuild of the board's rows");
  const result = await rebuildRows(db, after);
  if (result.next === null) await rebuildSpending(db);
  const words = `checked ${counted(result.checked, "row")} of the board, and mended ${result.mended}`;
  return answer(c, { words, ...result });
});
