import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import type { z } from "zod";
import { found, Refusal } from "#demo/github/refusal.ts";
import type { Grant, Repo, Site } from "#demo/github/state.ts";

export type SiteEnv = {
  Bindings: HttpBindings;
  Variables: { site: Site; grant: Grant; allowance: { remaining: number; resetAt: string } };
};
export type RepoEnv = SiteEnv & { Variables: { repo: Repo } };

export async function input<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  const text = await c.req.text();
  let json: unknown;
  try {
    json = JSON.parse(text || "{}");
  } catch {
    throw new Refusal(400, "Problems parsing JSON");
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => `For '${path.join("/")}', ${message}.`);
  throw new Refusal(422, `Invalid request.\n\n${problems.join("\n")}`);
}

const positive = (text: string | undefined, fallback: number) =>
  Number(text) >= 1 ? Math.floor(Number(text)) : fallback;

export const pageSize = (c: Context) => Math.min(positive(c.req.query("per_page"), 30), 100);

export function link(c: Context, rel: string, parameter: string, value: number) {
  const url = new URL(c.req.url);
  url.searchParams.set(parameter, String(value));
  c.header("link", `<${url}>; rel="${rel}"`, { append: true });
}

/** The page that was asked for; the others are named in the Link header. */
export function page<T>(c: Context, items: T[]): T[] {
  const size = pageSize(c);
  const number = positive(c.req.query("page"), 1);
  const last = Math.ceil(items.length / size);
  if (number > 1) link(c, "prev", "page", number - 1);
  if (number < last) link(c, "next", "page", number + 1);
  if (number < last) link(c, "last", "page", last);
  if (number > 1) link(c, "first", "page", 1);
  return items.slice((number - 1) * size, number * size);
}

export function updatedSince<T extends { updatedAt: string }>(c: Context, items: T[]): T[] {
  const since = Date.parse(c.req.query("since") ?? "") || 0;
  return items.filter((item) => Date.parse(item.updatedAt) >= since);
}

export const wants = (c: Context, mediaType: string) =>
  new RegExp(`vnd\\.github(\\.v3)?\\.${mediaType}`).test(c.req.header("accept") ?? "");

export function raw(c: Context, bytes: Buffer) {
  return c.body(new Uint8Array(bytes), 200, { "content-type": "application/vnd.github.raw; charset=utf-8" });
}

export const wrappedBase64 = (bytes: Buffer) => bytes.toString("base64").replace(/.{1,60}/g, "$&\n");

/** Only a read is told that the move is permanent; a write gets the status that keeps its method and body. */
export const moved = (c: Context, url: string) => c.redirect(url, c.req.method === "GET" ? 301 : 307);

/** The item that the route's `:id` names. */
export const byId = <T extends { id: number }>(c: Context, items: T[]): T =>
  found(items.find(({ id }) => id === Number(c.req.param("id"))));
