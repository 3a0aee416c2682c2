import { createHash } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { timestamp } from "#demo/github/records.ts";
import type { Grant } from "#demo/github/state.ts";
import type { SiteEnv } from "./http.ts";

function payer(grant: Grant): unknown {
  if (grant.kind === "installation") return grant.installation;
  return grant.kind === "user" ? grant.account : grant.kind;
}

/** Counts requests against the hourly limit. A conditional read that finds no change is free. */
export function rateLimit(settings: { perHour: number }): MiddlewareHandler<SiteEnv> {
  const windows = new Map<unknown, { used: number; reset: number }>();
  return async (c, next) => {
    const now = Math.floor(Date.now() / 1000);
    const current = windows.get(payer(c.var.grant));
    const window = current && current.reset > now ? current : { used: 0, reset: now + 3600 };
    windows.set(payer(c.var.grant), window);
    const limit = c.var.grant.kind === "anonymous" ? 60 : settings.perHour;

    if (window.used >= limit) c.res = c.json({ message: "API rate limit exceeded", status: "403" }, 403);
    else {
      c.set("allowance", { remaining: limit - window.used - 1, resetAt: timestamp(window.reset * 1000) });
      await next();
      if (c.req.method === "GET" && c.res.status === 200) {
        const etag = `W/"${createHash("sha256")
          .update(await c.res.clone().bytes())
          .digest("hex")}"`;
        if (c.req.header("if-none-match")?.includes(etag.slice(2)))
          c.res = new Response(null, { status: 304 });
        c.header("etag", etag);
      }
      if (c.res.status !== 304) window.used++;
    }
    const headers = { limit, remaining: Math.max(limit - window.used, 0), ...window, resource: "core" };
    for (const [name, value] of Object.entries(headers)) c.header(`x-ratelimit-${name}`, String(value));
  };
}
