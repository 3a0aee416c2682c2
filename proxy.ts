import { type NextRequest, NextResponse } from "next/server";
import { log } from "#lib/config/log.ts";
import { throttledOnVercel } from "#lib/limits/requests.ts";
import { cacheControl, isUnchanged } from "#lib/views/cache.ts";
import { type ListQuery, listQuery, paramsOf, parseFields } from "#lib/views/query.ts";

export const config = { matcher: "/((?!api/|_next/static/).*)" };

export async function proxy(request: NextRequest) {
  const refusal = throttledOnVercel(request);
  if (refusal) return refusal;
  const { pathname } = request.nextUrl;
  const board = pathname === "/" ? parseFields(listQuery, paramsOf(request.url)) : undefined;
  const etag = ["GET", "HEAD"].includes(request.method) && (await publicEtag(pathname, board?.value));
  // Next.js redirects a stray `rsc` header without a Vary of its own, and a shared cache would give that to everyone.
  const caching = etag ? { etag, "cache-control": cacheControl, vary: "rsc" } : undefined;
  // It has no policy of its own, as the browser's copy of the page goes with the nonce that it came with.
  if (etag && isUnchanged(request.headers, etag))
    return new Response(null, { status: 304, headers: caching });

  const policy = contentSecurityPolicy(pathname);
  // Next.js reads the nonce from the request's copy of the header.
  const headers = new Headers(request.headers);
  headers.set("content-security-policy", policy);

  return NextResponse.next({
    request: { headers },
    headers: { "content-security-policy": policy, ...caching },
    // The board says what is wrong with its address, but a page cannot set its own status.
    status: board?.problem ? 400 : 200,
  });
}

/** Only a public page that can be shown has one. Where it fails, the page shows its error and is not cached. */
async function publicEtag(pathname: string, board: ListQuery | undefined): Promise<string | undefined> {
  const caseId = pathname.match(/^\/cases\/(\d+)$/)?.[1] ?? "";
  if (!board && !caseId) return;
  try {
    const { boardData, caseData, pageEtag } = await import("#app/public-data.ts");
    const data = await (board ? boardData(board) : caseData(caseId));
    return data && pageEtag(data);
  } catch (err) {
    log.error({ err }, "A public page could not be read");
  }
}

function contentSecurityPolicy(pathname: string): string {
  const isDev = process.env.NODE_ENV === "development";
  return [
    "default-src 'none'",
    `script-src 'nonce-${btoa(crypto.randomUUID())}' 'strict-dynamic'${isDev ? " 'unsafe-eval'" : ""}`,
    `style-src 'self'${isDev ? " 'unsafe-inline'" : ""}`,
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
    // Browsers apply this to redirects too, and these forms go on to GitHub and any single sign-on behind it.
    ...(["/sign-in", "/setup"].includes(pathname) ? [] : ["form-action 'self'"]),
  ].join("; ");
}
