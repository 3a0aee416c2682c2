/** The public answers are kept for a second here, so a crowd costs one query, and for 25 s by shared caches. */
import { hash } from "node:crypto";

export const keptMs = 1000;

export const cacheControl = "public, max-age=5, s-maxage=25";

declare global {
  // Next.js gives the proxy and the pages their own copies of a module, and both read the same answers.
  var publicAnswers: { until: number; byKey: Map<string, Promise<unknown>> } | undefined;
}

export function cached<T>(key: string, read: () => Promise<T>): Promise<T> {
  const now = performance.now();
  if (!globalThis.publicAnswers || now > globalThis.publicAnswers.until)
    globalThis.publicAnswers = { until: now + keptMs, byKey: new Map() };
  const { byKey } = globalThis.publicAnswers;
  if (!byKey.has(key)) byKey.set(key, read());
  return byKey.get(key) as Promise<T>;
}

/** Weak, as compression and a page's nonce change the bytes and not the meaning. */
export const etagOf = (content: string | Buffer) =>
  `W/"${hash("sha256", content, "base64url").slice(0, 22)}"`;

export const isUnchanged = (headers: Headers, etag: string) =>
  headers.get("if-none-match")?.includes(etag.slice(2)) ?? false;
