import type { LinearError } from "@linear/sdk";
import { z } from "zod";
import type { Access } from "./descriptor.ts";
import { ConnectorError, outage, rateLimit, refusal } from "./error.ts";

const errorCodes = z.array(z.object({ extensions: z.object({ code: z.string().optional() }).optional() }));

function waitMs(headers: Headers | undefined): number {
  if (headers?.has("retry-after")) return Number(headers.get("retry-after")) * 1000;
  const budget = headers?.get("x-ratelimit-requests-remaining") === "0" ? "requests" : "complexity";
  return Number(headers?.get(`x-ratelimit-${budget}-reset`)) - Date.now();
}

function classify({ raw, status = 0, type, errors = [] }: LinearError): ConnectorError {
  // Linear reports its rate limit under status 400, so the status alone would make it a refusal.
  const codes = errorCodes.safeParse(raw?.response?.errors).data?.map((error) => error.extensions?.code);
  if (codes?.includes("RATELIMITED") || type === "Ratelimited")
    return rateLimit(waitMs(raw?.response?.headers));

  const message = errors.map((error) => error.message).join(" ") || `The answer had status ${status}.`;
  const isPassing =
    status >= 500 ||
    status === 408 ||
    (status < 400 && errors.length === 0) ||
    codes?.includes("INTERNAL_SERVER_ERROR") ||
    ["InternalError", "LockTimeout", "NetworkError"].includes(type ?? "");
  return isPassing ? outage(message) : refusal(message);
}

/** Sends one document. The SDK's typed models would fetch each relation with a request of its own. */
export async function graphql(
  { token, url, signal }: Access,
  document: string,
  variables?: Record<string, unknown>,
): Promise<unknown> {
  const { LinearClient, LinearError } = await import("@linear/sdk");
  const auth = token.startsWith("lin_oauth_") ? { accessToken: token } : { apiKey: token };
  const { client } = new LinearClient({ ...auth, apiUrl: url, signal, redirect: "error" });
  try {
    return (await client.rawRequest(document, variables)).data;
  } catch (error) {
    throw error instanceof LinearError ? classify(error) : error;
  }
}

/** Linear refuses an id that it already has, in words that are not documented: any refusal may be that one. */
export async function orExisting(creating: Promise<string>, find: () => Promise<string | undefined>) {
  try {
    return await creating;
  } catch (error) {
    const receipt = error instanceof ConnectorError && error.isRefusal && (await find());
    if (!receipt) throw error;
    return receipt;
  }
}
