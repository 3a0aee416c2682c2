/** Public answers are kept for up to 5 s here and 20 s in shared caches, so that a crowd costs one query. */
import { hash } from "node:crypto";

const leastKeptMs = 1000;
export const mostKeptMs = 5000;

export const cacheControl = "public, max-age=5, s-maxage=20";

declare global {
  // Next.js gives the proxy and the pages their own copies of a module, and both read the same answers.
  var publicAnswers: Map<string, { until: number; answer: Promise<unknown> }> | undefined;
}

/** An answer is kept a hundred times as long as it took to read: a small board stays fresh, and a large one cheap. */
export function cached<T>(key: string, read: () => Promise<T>): Promise<T> {
  globalThis.publicAnswers ??= new Map();
  const answers = globalThis.publicAnswers;
  const began = Date.now();
  const known = answers.get(key);
  if (known && began < known.until) return known.answer as Promise<T>;

  for (const [each, { until }] of answers) if (until <= began) answers.delete(each);
  const entry = { until: began + mostKeptMs, answer: read() };
  answers.set(key, entry);
  return entry.answer.finally(() => {
    entry.until = began + Math.min(Math.max(100 * (Date.now() - began), leastKeptMs), mostKeptMs);
  });
}

/** Weak, as compression and a page's nonce change the bytes and not the meaning. */
export const etagOf = (content: string | Buffer) =>
  `W/"${hash("sha256", content, "base64url").slice(0, 22)}"`;

export const isUnchanged = (headers: Headers, etag: string) =>
  headers.get("if-none-match")?.includes(etag.slice(2)) ?? false;
