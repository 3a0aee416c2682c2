import { createHash } from "node:crypto";
import { type Context, Hono } from "hono";
import { html } from "hono/html";
import { auth } from "hono/utils/basic-auth";
import { z } from "zod";
import type { SiteEnv } from "#demo/github/api/http.ts";
import { registrations } from "#demo/github/manifest.ts";
import { people } from "#demo/github/records.ts";
import { found, Refusal } from "#demo/github/refusal.ts";
import { issueToken, secret } from "#demo/github/site.ts";
import type { Account } from "#demo/github/state.ts";
import { isLoopback } from "#demo/github/webhooks.ts";
import { form, sameOrigin } from "./forms.ts";
import { render, renderRefusal } from "./layout.ts";

const EIGHT_HOURS = 8 * 3600;
const SIX_MONTHS = 184 * 24 * 3600;

function callbackOf(c: Context<SiteEnv>): URL {
  const { client_id, redirect_uri = "" } = c.req.query();
  if (client_id !== c.var.site.app.clientId) throw new Refusal(404, "No App has this client_id.");
  const callback = URL.parse(redirect_uri);
  const isRegistered = registrations.get(c.var.site)?.callbackUrls.includes(redirect_uri) ?? true;
  if (!callback || !isLoopback(callback.href) || !isRegistered) {
    throw new Refusal(400, "The redirect_uri is not associated with this application.");
  }
  return callback;
}

/** The web flow that signs a person in to the App. */
export function oauth() {
  const codes = new Map<string, { account: Account; callback: string; challenge?: string }>();
  const refreshTokens = new Map<string, { account: Account; accessToken: string }>();
  const routes = new Hono<SiteEnv>().onError(renderRefusal);

  routes.get("/authorize", (c) => {
    callbackOf(c);
    const buttons = people(c.var.site).map(
      ({ login }) => html`<button name="login" value="${login}">${login}</button>`,
    );
    return render(
      c,
      "Sign in",
      html`<h1>Sign in to ${c.var.site.app.slug}</h1>
      <p>Choose an account. There are no passwords here.</p>
      <form method="post" class="row">${buttons}</form>`,
    );
  });

  routes.post("/authorize", sameOrigin, async (c) => {
    const callback = callbackOf(c);
    const { login } = await form(c);
    const account = found(
      people(c.var.site).find((each) => each.login === login),
      "There is no such account.",
    );
    const { state, code_challenge } = c.req.query();
    const code = secret(10);
    codes.set(code, { account, callback: callback.href, challenge: code_challenge });
    callback.searchParams.set("code", code);
    if (state) callback.searchParams.set("state", state);
    return c.redirect(callback);
  });

  function exchange(
    c: Context<SiteEnv>,
    fields: Record<string, string | undefined>,
  ): Record<string, string | number> {
    const { site } = c.var;
    const basic = auth(c.req.raw);
    const { client_id = basic?.username, client_secret = basic?.password, code = "", refresh_token } = fields;
    if (client_id !== site.app.clientId || client_secret !== site.app.clientSecret)
      return { error: "incorrect_client_credentials" };
    if (refresh_token) {
      const old = refreshTokens.get(refresh_token);
      if (!old) return { error: "bad_refresh_token" };
      refreshTokens.delete(refresh_token);
      site.tokens.delete(old.accessToken);
      return tokensFor(c, old.account);
    }
    const pending = codes.get(code);
    codes.delete(code);
    const challenge = createHash("sha256")
      .update(fields.code_verifier ?? "")
      .digest("base64url");
    if (!pending || (pending.challenge ?? challenge) !== challenge) return { error: "bad_verification_code" };
    if ((fields.redirect_uri ?? pending.callback) !== pending.callback)
      return { error: "redirect_uri_mismatch" };
    return tokensFor(c, pending.account);
  }

  function tokensFor(c: Context<SiteEnv>, account: Account) {
    const accessToken = issueToken(c.var.site, "ghu", {
      kind: "user",
      account,
      expiresAt: Date.now() + EIGHT_HOURS * 1000,
    });
    const refreshToken = `ghr_${secret(38)}`;
    refreshTokens.set(refreshToken, { account, accessToken });
    return {
      access_token: accessToken,
      expires_in: EIGHT_HOURS,
      refresh_token: refreshToken,
      refresh_token_expires_in: SIX_MONTHS,
      token_type: "bearer",
      scope: "",
    };
  }

  // A failure is a 200 with an `error` field, and the answer is JSON only on request.
  routes.post("/access_token", async (c) => {
    const fields = c.req.header("content-type")?.includes("json")
      ? z
          .record(z.string(), z.string())
          .catch({})
          .parse(await c.req.json())
      : await form(c);
    const answer = exchange(c, { ...c.req.query(), ...fields });
    if (c.req.header("accept")?.includes("json")) return c.json(answer);
    const encoded = new URLSearchParams(Object.entries(answer).map(([key, value]) => [key, String(value)]));
    return c.body(encoded.toString(), 200, { "content-type": "application/x-www-form-urlencoded" });
  });

  return routes;
}
