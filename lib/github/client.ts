import { Octokit as Core } from "@octokit/core";
import { paginateRest } from "@octokit/plugin-paginate-rest";
import { RequestError } from "@octokit/request-error";

/** Shorter than a lease, so that a write has ended one way or the other before a takeover. */
const timeoutMs = 20_000;

const timedFetch: typeof fetch = (url, init) =>
  fetch(url, { ...init, signal: AbortSignal.timeout(timeoutMs) });

/** It has no retry plugin: a write is sent again only after a look, and steps have their own back-off. */
const Anywhere = Core.plugin(paginateRest).defaults({ userAgent: "docket", request: { fetch: timedFetch } });

export const octokitFor = (baseUrl: string) => Anywhere.defaults({ baseUrl });

export type Octokit = InstanceType<ReturnType<typeof octokitFor>>;

export type Permissions = Partial<
  Record<
    "metadata" | "contents" | "issues" | "pull_requests" | "checks" | "statuses" | "actions" | "deployments",
    "read" | "write"
  >
>;

export type RepoName = { owner: string; repo: string };

/** GitHub, as seen with a token for one repository. Spread `at` into each request. */
export type Client = Pick<Octokit, "request" | "paginate" | "graphql"> & {
  at: RepoName;
  token(options?: { refresh: boolean }): Promise<string>;
  /** The login that writes appear under. */
  login(): Promise<string>;
};

/** Gives a client whose token has no more than these permissions. */
export type Connect = (permissions: Permissions) => Client;

export function clientFor(baseUrl: string, access: Pick<Client, "at" | "token" | "login">): Client {
  const octokit = new Anywhere({ baseUrl });
  // Asked for at each request, so a long step never outlives its token.
  octokit.hook.wrap("request", async (send, options) => {
    options.headers.authorization = `token ${await access.token()}`;
    try {
      return await send(options);
    } catch (error) {
      if (!hasStatus(error, 401)) throw error;
      options.headers.authorization = `token ${await access.token({ refresh: true })}`;
      return send(options);
    }
  });
  return { ...access, request: octokit.request, paginate: octokit.paginate, graphql: octokit.graphql };
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof Error && "status" in error && statuses.includes(Number(error.status));
}

/** For `.catch`: something that is gone, or was never there, becomes undefined. */
export function ifMissing(error: unknown): undefined {
  if (!hasStatus(error, 404, 410)) throw error;
}

/** For `.catch`: what the App has no permission for, or the plan lacks, becomes undefined. */
export function ifRefused(error: unknown): undefined {
  if (!isRefusal(error)) throw error;
}

/** How long GitHub asked us to stay away, if this error is a rate limit. */
export function rateLimitMs(error: unknown): number | undefined {
  if (!(error instanceof RequestError) || !hasStatus(error, 403, 429)) return;
  const headers = error.response?.headers ?? {};
  if (headers["retry-after"]) return Number(headers["retry-after"]) * 1000;
  if (headers["x-ratelimit-remaining"] === "0") {
    return Math.max(1000, Number(headers["x-ratelimit-reset"]) * 1000 - Date.now());
  }
  return error.status === 429 || /rate limit/i.test(error.message) ? 60_000 : undefined;
}

/** Whether GitHub understood the request and will never accept it. */
export function isRefusal(error: unknown): boolean {
  return hasStatus(error, 400, 403, 404, 410, 413, 422) && rateLimitMs(error) === undefined;
}

/** Clients that await `check` just before each request. */
export const checked =
  (connect: Connect, check: () => Promise<void>): Connect =>
  (permissions) => {
    const client = connect(permissions);
    async function token(options?: { refresh: boolean }) {
      const token = await client.token(options);
      await check();
      return token;
    }
    return clientFor(client.request.endpoint.DEFAULTS.baseUrl, { ...client, token });
  };
