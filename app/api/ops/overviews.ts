/** The routes that span repositories. Each covers those that the viewer can write to. */
import { Hono } from "hono";
import { z } from "zod";
import { maintainedCases, noSuchCase } from "#lib/auth/access.ts";
import { readAudit } from "#lib/views/audit.ts";
import { counted } from "#lib/views/figures.ts";
import { readInbox } from "#lib/views/inbox.ts";
import { readOutcomes } from "#lib/views/outcomes.ts";
import { auditQuery, inboxQuery, periodQuery } from "#lib/views/query.ts";
import { refusals } from "#lib/views/refusals.ts";
import { readSpending, spendingCsv } from "#lib/views/spending.ts";
import { approval } from "./actions.ts";
import { answer, bodyOf, fail, type Ops, queryOf, scopeOf } from "./context.ts";

export const overviewRoutes = new Hono<Ops>();

overviewRoutes.get("/inbox", async (c) => {
  const query = queryOf(c, inboxQuery);
  const { db, repositories, incomplete } = await scopeOf(c, { repo: query.repo });
  return c.json({ sections: await readInbox(db, repositories, query), incomplete });
});

overviewRoutes.get("/costs", async (c) => {
  const query = queryOf(c, periodQuery);
  const { db, repositories, incomplete } = await scopeOf(c, { repo: query.repo });
  return c.json({ ...(await readSpending(db, repositories, query)), incomplete });
});

overviewRoutes.get("/costs.csv", async (c) => {
  const query = queryOf(c, periodQuery);
  const { db, repositories, incomplete } = await scopeOf(c, { repo: query.repo });
  // A file has no place for a warning, and its sums would be trusted.
  if (incomplete)
    fail(503, "GitHub did not answer a permission check, so the file would be incomplete. Try again.");
  return c.body(await spendingCsv(db, repositories, query), 200, {
    "content-type": "text/csv; charset=utf-8",
    "content-disposition": 'attachment; filename="docket-costs.csv"',
  });
});

overviewRoutes.get("/outcomes", async (c) => {
  const query = queryOf(c, periodQuery);
  const { db, repositories, incomplete } = await scopeOf(c, { repo: query.repo });
  return c.json({ ...(await readOutcomes(db, repositories, query)), incomplete });
});

overviewRoutes.get("/audit", async (c) => {
  const query = queryOf(c, auditQuery);
  const { db, repositories, incomplete } = await scopeOf(c, { repo: query.repo });
  return c.json({ ...(await readAudit(db, c.var.viewer, repositories, query)), incomplete });
});

const error = "expected 1 to 100 cases, each as ID or ID:REPORT_HASH";
const chosen = z.coerce.string().regex(/^\d{1,15}(:\w{1,64})?$/, error);
const approvals = z.object({
  cases: z.preprocess((cases) => [cases ?? []].flat(), z.array(chosen).min(1, error).max(100, error)),
});

overviewRoutes.post("/approvals", async (c) => {
  const { docket, viewer } = c.var;
  const { cases } = await bodyOf(c, approvals);
  const shown = new Map(cases.map((each) => each.split(":")).map(([id, hash]) => [Number(id), hash]));
  const found = await maintainedCases(docket, viewer, [...shown.keys()]);
  if (found.length === 0) fail(404, noSuchCase);

  const approved: number[] = [];
  for (const { row } of found) {
    if (await approval.run({ docket, row, viewer }, { reportHash: shown.get(row.id) })) approved.push(row.id);
  }
  if (approved.length === 0) fail(409, refusals[409]);
  const skipped = [...shown.keys()].filter((id) => !approved.includes(id));
  const rest = skipped.length ? `, and not the other ${skipped.length}, which had changed` : "";
  return answer(c, { words: `approved ${counted(approved.length, "case")}${rest}`, approved, skipped });
});
