/** A program gets JSON. A form names its page in `?back=`, and the browser is sent there again. */
import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";

export function returnPath(c: Context): string | undefined {
  const back = c.req.query("back");
  return back && /^\/console(\/[\w/-]*)?(\?[\w%&=+.*-]*)?$/.test(back) ? back : undefined;
}

export function refuse(c: Context, status: ContentfulStatusCode, error: string) {
  const back = returnPath(c);
  if (!back) return c.json({ error }, status);
  return c.redirect(status === 401 ? back : `${back}${back.includes("?") ? "&" : "?"}refused=${status}`, 303);
}
