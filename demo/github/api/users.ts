import { Hono } from "hono";
import { found } from "#demo/github/refusal.ts";
import { emailOf, userJson } from "#demo/github/shapes/repos.ts";
import type { Account, Grant } from "#demo/github/state.ts";
import type { SiteEnv } from "./http.ts";

export const users = new Hono<SiteEnv>();

function signedIn(grant: Grant): Account {
  const person = grant.kind === "user" ? grant.account : null;
  return grant.kind === "installation"
    ? found(person, "Resource not accessible by integration", 403)
    : found(person, "Requires authentication", 401);
}

users.get("/user", (c) => {
  const person = signedIn(c.var.grant);
  // The name is not the login, and a private address is only listed by /user/emails.
  return c.json({ ...userJson(c.var.site, person), name: `Demo ${person.login}`, email: null });
});

users.get("/user/emails", (c) =>
  c.json([{ email: emailOf(signedIn(c.var.grant)), primary: true, verified: true, visibility: "private" }]),
);

users.get("/users/:login", (c) =>
  c.json(userJson(c.var.site, found(c.var.site.accounts.get(c.req.param("login").toLowerCase())))),
);
