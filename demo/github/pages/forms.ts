import type { Context, MiddlewareHandler } from "hono";
import { Refusal } from "#demo/github/refusal.ts";

/** Browsers name the origin of every post. A program that names none carries no visitor's authority. */
export const sameOrigin: MiddlewareHandler = async (c, next) => {
  const origin = c.req.header("origin");
  if (c.req.method === "POST" && origin !== undefined && origin !== new URL(c.req.url).origin) {
    throw new Refusal(403, "This form was sent from another site.");
  }
  await next();
};

export async function form(c: Context): Promise<Record<string, string | undefined>> {
  return Object.fromEntries(new URLSearchParams(await c.req.text()));
}
