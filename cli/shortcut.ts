import type { RequestListener } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { GET } from "#app/api/cases/route.ts";
import config from "../next.config.ts";

/** Calls the handler of `GET /api/cases` directly, since Next.js's routing costs more than its cached answer. */
export async function withShortcut(handle: RequestListener): Promise<RequestListener> {
  const cases = getRequestListener((request) => GET(request), { overrideGlobalObjects: false });
  // Every rule there applies to the API.
  const headers = (await config.headers()).flatMap((rule) => rule.headers);
  return (request, response) => {
    if (request.method !== "GET" || !/^\/api\/cases(\?|$)/.test(request.url ?? ""))
      return handle(request, response);
    for (const { key, value } of headers) response.setHeader(key, value);
    return cases(request, response);
  };
}
