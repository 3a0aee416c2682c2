/**
 * A preview of Docket may hold production's secrets and a copy of its queued work. So the process
 * itself is confined: `fetch` refuses all but a short list, whatever code calls it.
 */
import type { Env } from "./env.ts";
import { githubSite } from "./github-site.ts";

declare global {
  // Next.js gives routes and instrumentation their own copies of a module.
  var previewFetch: typeof fetch | undefined;
}

export class PreviewRefusal extends Error {
  constructor(action: string) {
    super(`This is a preview of Docket, so it does not ${action}.`);
  }
}

/** What sign-in and the console's permission checks need. None of it changes anything. */
function isHarmless({ GITHUB_API_URL: api }: Env, method: string, url: URL): boolean {
  if (url.href.startsWith(`${api}/`)) {
    const isForToken = /\/app\/installations\/\d+\/access_tokens$/.test(url.pathname);
    if (method === "GET" || (method === "POST" && isForToken)) return true;
  }
  return method === "POST" && url.origin + url.pathname === `${githubSite(api)}/login/oauth/access_token`;
}

/** Does nothing outside a preview, and cannot be undone inside one. */
export function confinePreview(env: Env): void {
  if (!env.isPreview || globalThis.previewFetch) return;
  const send = globalThis.fetch;
  globalThis.fetch = globalThis.previewFetch = async (input, init) => {
    const request = input instanceof Request ? input : undefined;
    const method = (init?.method ?? request?.method ?? "GET").toUpperCase();
    const url = new URL(request?.url ?? String(input));
    if (isHarmless(env, method, url)) return send(input, init);
    throw new PreviewRefusal(`send a ${method} to ${url.host}`);
  };
}

/** Why nothing may be stored, if that is so: on production's database, production would act on it. */
export function readOnlyReason(env: Env): string | undefined {
  if (!env.isPreview || env.DOCKET_PREVIEW_DATABASE) return;
  return "This preview's database is not marked as its own, so nothing can be changed here. If it is, set DOCKET_PREVIEW_DATABASE=own.";
}
