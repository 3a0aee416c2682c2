import type { MiddlewareHandler } from "hono";
import type { Grant, Permissions } from "#demo/github/state.ts";
import type { SiteEnv } from "./http.ts";

export interface LoggedRequest {
  method: string;
  /** Without the API's prefix and the query. */
  path: string;
  query: Record<string, string | undefined>;
  /** 0 when the connection was dropped. */
  status: number;
  token: { kind: Grant["kind"]; repositoryIds?: number[] | null; permissions?: Permissions };
}

/** A pattern for "METHOD /path", such as `/^POST .*\/comments$/`, or a test of the request. */
export type Match = RegExp | ((request: { method: string; path: string; body: string }) => boolean);

export interface Fault {
  /** Awaited before the request is served. */
  before?: () => unknown;
  /** Answers with this, in place of serving the request. */
  status?: number;
  headers?: Record<string, string>;
  message?: string;
  /** Awaited once the request has been served, before the answer leaves. */
  after?: () => unknown;
  /** Drops the connection in place of the answer. */
  drop?: boolean;
}

function narrowing(grant: Grant | undefined): LoggedRequest["token"] {
  if (grant?.kind !== "installation") return { kind: grant?.kind ?? "anonymous" };
  return { kind: grant.kind, repositoryIds: grant.repositoryIds, permissions: grant.permissions };
}

/** Logs each request from a program, and breaks the ones that a test asks it to. */
export function createTraffic() {
  const requests: LoggedRequest[] = [];
  const traps: { match: Match; fault: Fault; fired: boolean }[] = [];

  function intercept(match: Match, fault: Fault): { readonly fired: boolean } {
    const trap = { match, fault, fired: false };
    traps.push(trap);
    return trap;
  }

  const middleware: MiddlewareHandler<SiteEnv> = async (c, next) => {
    const { method } = c.req;
    const path = c.req.path.replace(/^\/api\/v3/, "");
    // Reading it all now lets the write go ahead even if `before` kills the client.
    const body = Buffer.from(await c.req.arrayBuffer()).toString();
    const trap = traps.find(
      ({ match, fired }) =>
        !fired && (match instanceof RegExp ? match.test(`${method} ${path}`) : match({ method, path, body })),
    );
    if (trap) trap.fired = true;
    const { before, status, headers, message = "Injected fault", after, drop } = trap?.fault ?? {};

    await before?.();
    if (status) c.res = Response.json({ message, status: String(status) }, { status, headers });
    else await next();
    requests.push({
      method,
      path,
      query: c.req.query(),
      status: drop ? 0 : c.res.status,
      token: narrowing(c.var.grant),
    });
    await after?.();
    if (drop) c.env.incoming.socket.destroy();
  };

  return { requests, intercept, middleware };
}
