import type { Context } from "hono";
import { html, raw } from "hono/html";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { SiteEnv } from "#demo/github/api/http.ts";
import { Refusal } from "#demo/github/refusal.ts";
import { STYLE } from "./style.ts";

export type Html = ReturnType<typeof html>;

const POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; img-src 'self'; base-uri 'none'; frame-ancestors 'none'";

export function render(c: Context<SiteEnv>, title: string, content: Html, status = 200) {
  const { consoleUrl } = c.var.site;
  const page = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>${title} · Stand-in GitHub</title>
        <link rel="icon" href="/avatar.svg">
        <style>${raw(STYLE)}</style>
      </head>
      <body>
        <header><div class="row spread">
          <span><strong>This is a stand-in for GitHub.</strong> It runs on this computer only.</span>
          <nav class="row spread" aria-label="Site">
            <a href="/">Repositories</a>${consoleUrl && html`<a href="${consoleUrl}">Docket's console</a>`}
          </nav>
        </div></header>
        <main>${content}</main>
      </body>
    </html>`;
  return c.html(page, status as ContentfulStatusCode, { "content-security-policy": POLICY });
}

export function renderRefusal(error: Error, c: Context<SiteEnv>) {
  const { status, message, errors = [] } = error instanceof Refusal ? error : new Refusal(500, error.message);
  const reasons = errors.map(
    ({ message: reason, field }) => html`<p>${reason ?? `The ${field} is not valid.`}</p>`,
  );
  return render(
    c,
    message,
    html`<h1>${message}</h1>${reasons}<p class="quiet">Go back to try again.</p>`,
    status,
  );
}
