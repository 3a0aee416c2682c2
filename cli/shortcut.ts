import type { RequestListener } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { getPathMatch } from "next/dist/shared/lib/router/utils/path-match.js";
import { GET } from "#app/api/cases/route.ts";
import config from "../next.config.ts";

const path = "/api/cases";

/** Calls the handler of `GET /api/cases` directly, since Next.js's routing costs more than its cached answer. */
export async function withShortcut(handle: RequestListener): Promise<RequestListener> {
  const cases = getRequestListener((request) => GET(request), { overrideGlobalObjects: false });
  const rules = (await config.headers()).filter(({ source }) => getPathMatch(source)(path));
  const headers = rules.flatMap((rule) => rule.headers);
  return (request, response) => {
    if (request.method !== "GET" || request.url?.split("?", 1)[0] !== path) return handle(request, response);
    for (const { key, value } of headers) response.setHeader(key, value);
    return cases(request, response);
  };
}
