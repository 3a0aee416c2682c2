import { Hono } from "hono";
import { z } from "zod";
import { maintainedRepositories } from "#lib/auth/access.ts";
import { isOperator } from "#lib/auth/operators.ts";
import { createToken, listTokens, revokeToken } from "#lib/auth/tokens.ts";
import { act, bodyOf, fail, idOf, number, type Ops } from "./context.ts";

export const tokenRoutes = new Hono<Ops>().basePath("/tokens");

tokenRoutes.get("/", async (c) => c.json({ tokens: await listTokens(c.var.docket.db, c.var.viewer) }));

const request = z.object({
  name: z.string({ error: "expected a name, of 1 to 60 characters" }).trim().min(1).max(60),
  days: number("expected days, from 1 to 366", (days) => days.int().min(1).max(366)).default(90),
});

tokenRoutes.post("/", async (c) => {
  const { docket, viewer } = c.var;
  // Otherwise a stolen token could outlive its own revocation.
  if (viewer.token) fail(403, "A token cannot make another. Sign in at /console/tokens.");
  const { name, days } = await bodyOf(c, request);
  const { repositories } = await maintainedRepositories(docket, viewer, { unused: true });
  if (repositories.length === 0 && !(await isOperator(docket, viewer)))
    fail(403, "Tokens are for people who can write to a repository that Docket serves.");
  return act(c, async ({ db }) => ({
    words: `made the token ${name}`,
    token: await createToken(db, viewer, name, days),
  }));
});

tokenRoutes.post("/:token/revoke", (c) =>
  act(c, async ({ db }) => {
    const name = await revokeToken(db, c.var.viewer, idOf(c, "token"));
    return { words: `revoked the token ${name ?? fail(404, "You have no such token.")}` };
  }),
);
