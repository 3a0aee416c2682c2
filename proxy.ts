import { type NextRequest, NextResponse } from "next/server";
import { listQuery, paramsOf, parseFields } from "#lib/views/query.ts";

export const config = { matcher: "/((?!api/|_next/static/).*)" };

export function proxy(request: NextRequest) {
  const { pathname } = request.nextUrl;
  const policy = contentSecurityPolicy(pathname);
  // Next.js reads the nonce from the request's copy of the header.
  const headers = new Headers(request.headers);
  headers.set("content-security-policy", policy);

  // The board says what is wrong with its address, but a page cannot set its own status.
  const isBadQuery = pathname === "/" && parseFields(listQuery, paramsOf(request.url)).problem;
  return NextResponse.next({
    request: { headers },
    headers: { "content-security-policy": policy },
    status: isBadQuery ? 400 : 200,
  });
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
