/** Requests per client, counted in this process's memory. */
import { networkOf } from "./client.ts";

export const requestsPerMinute = 600;
const windowMs = 60_000;

/** Vercel overwrites this header with the client's address, and so does the gate of Docket's own server. */
export const clientHeader = "x-real-ip";

/** Counts a request, and gives the seconds that its client must wait: 0 within the limit. */
export function requestCounter(mostClients = 100_000) {
  const counts = new Map<string, number>();
  let endsAt = 0;
  return (address: string, now = performance.now()): number => {
    // Starting afresh when full keeps memory bounded, and never shuts a newcomer out.
    if (now >= endsAt || counts.size > mostClients) {
      counts.clear();
      endsAt = now + windowMs;
    }
    const network = networkOf(address);
    const count = (counts.get(network) ?? 0) + 1;
    counts.set(network, count);
    return count > requestsPerMinute ? Math.ceil((endsAt - now) / 1000) : 0;
  };
}

declare global {
  // The server, the proxy and the routes each load their own copy of a module.
  var countRequest: ReturnType<typeof requestCounter> | undefined;
}

export type Refusal = { status: number; error: string; headers?: Record<string, string> };

/** Counts a request, and refuses one too many. */
export function overLimit(client: string | null | undefined): Refusal | undefined {
  globalThis.countRequest ??= requestCounter();
  const seconds = client && globalThis.countRequest(client);
  if (!seconds) return;
  return {
    status: 429,
    error: `Your address made more than ${requestsPerMinute} requests in a minute. Try again in ${seconds} s.`,
    headers: { "retry-after": `${seconds}`, "cache-control": "no-store" },
  };
}

function throttled(request: Request): Response | undefined {
  const refusal = overLimit(request.headers.get(clientHeader));
  return refusal && Response.json({ error: refusal.error }, refusal);
}

/** For every page and route that takes no signature. Elsewhere the gate has counted the request already. */
export const throttledOnVercel = (request: Request) => (process.env.VERCEL ? throttled(request) : undefined);

/** For a route that checks a signature. What is signed is neither counted nor refused, whoever shares its address. */
export const throttledUnlessSigned = (request: Request, response: Response) =>
  ([401, 413].includes(response.status) && throttled(request)) || response;
