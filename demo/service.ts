import { listen } from "./listen.ts";

interface ServiceRequest {
  method: string;
  /** With its query. */
  path: string;
  body: string;
}

interface Service {
  answer(request: Request): Response | Promise<Response>;
  isWrite(request: ServiceRequest): boolean;
  rateLimited(): Response;
}

/** Serves a connector's stand-in, with a record of its requests and faults that a test can ask for. */
export async function startService(service: Service) {
  const requests: ServiceRequest[] = [];
  let drops = false;
  let limits = false;

  const server = await listen(async (request, { outgoing }) => {
    const { pathname, search } = new URL(request.url);
    const seen = { method: request.method, path: pathname + search, body: await request.clone().text() };
    requests.push(seen);
    if (limits) {
      limits = false;
      return service.rateLimited();
    }
    const response = await service.answer(request);
    if (drops && service.isWrite(seen)) {
      drops = false;
      outgoing.destroy();
    }
    return response;
  });

  return {
    ...server,
    requests,
    /** Carries out the next write, then cuts the connection. Reads before it are answered. */
    dropNextResponse() {
      drops = true;
    },
    /** Turns the next request away, asking for a wait of one second. */
    rateLimitNext() {
      limits = true;
    },
  };
}

/** Up to `size` items after the one whose id is the cursor. */
export function pageOf<Item extends { id: string }>(items: Item[], size: number, cursor?: string | null) {
  const start = items.findIndex(({ id }) => id === cursor) + 1;
  const page = items.slice(start, start + size);
  return { page, hasMore: start + size < items.length, cursor: page.at(-1)?.id ?? null };
}
