import type { Client } from "@notionhq/client";
import { z } from "zod";
import type { Access } from "./descriptor.ts";
import { cannotTell, outage, rateLimit, refusal } from "./error.ts";

type Call = Pick<Parameters<Client["request"]>[0], "method" | "path" | "query" | "body">;

export const notionId = z
  .string()
  .regex(/^[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$/i, "Expected a Notion id");

export async function request({ token, url, signal }: Access, call: Call): Promise<unknown> {
  const { Client, isHTTPResponseError } = await import("@notionhq/client");
  const client = new Client({
    auth: token,
    baseUrl: url,
    // The SDK would sleep through a rate limit, and log a service's words before they are redacted.
    retry: false,
    logger: () => {},
    // The SDK's own timeout stops waiting, but leaves the request running.
    fetch: (address, init) => fetch(address, { ...init, signal, redirect: "error" }),
  });
  try {
    return await client.request(call);
  } catch (error) {
    if (!isHTTPResponseError(error)) throw error;
    const { status, headers, message } = error;
    const retryAfter = headers instanceof Headers ? headers.get("retry-after") : null;
    if (status === 429 || status === 529) throw rateLimit(Number(retryAfter) * 1000);
    throw status >= 500 || status === 408 || status === 409 ? outage(message) : refusal(message);
  }
}

/** What fits in one call's time at Notion's three requests a second. */
const MAX_PAGES = 20;

/** The first match in a list. Undefined means that the whole list was read. */
export async function find<Item>(
  access: Access,
  call: Call,
  item: z.ZodType<Item>,
  isMatch: (item: Item) => boolean,
): Promise<Item | undefined> {
  const list = z.object({
    results: z.array(item),
    next_cursor: z.string().nullable(),
    request_status: z.object({ type: z.string() }).optional(),
  });
  const place = call.method === "get" ? "query" : "body";
  let start_cursor: string | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const paged = { ...call, [place]: { ...call[place], page_size: 100, start_cursor } };
    const { results, next_cursor, request_status } = list.parse(await request(access, paged));
    const match = results.find(isMatch);
    if (match) return match;
    if (request_status?.type === "incomplete") break;
    if (!next_cursor) return undefined;
    start_cursor = next_cursor;
  }
  throw cannotTell("the list that would hold it is too long to read");
}
