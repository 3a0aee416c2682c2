/** A program gets JSON. A form names its page in `?back=`, and the browser is sent there again. */
import type { Context } from "hono";

/** What a page says after `?refused=`. The address carries only the status, so no link can put words there. */
export const refusals = {
  400: "Nothing changed, because a field was blank or not valid.",
  404: "Nothing changed, because GitHub did not confirm your write permission.",
  409: "Nothing changed, because the case has moved on or its report was edited. Look at it again.",
  500: "Docket met an error. The server's log says why.",
};

export function returnPath(c: Context): string | undefined {
  const back = c.req.query("back");
  return back && /^\/console(\/[\w/-]*)?(\?[\w%&=+.*-]*)?$/.test(back) ? back : undefined;
}

export function refuse(c: Context, status: keyof typeof refusals | 401, error: string) {
  const back = returnPath(c);
  if (!back) return c.json({ error }, status);
  return c.redirect(status === 401 ? back : `${back}${back.includes("?") ? "&" : "?"}refused=${status}`, 303);
}
