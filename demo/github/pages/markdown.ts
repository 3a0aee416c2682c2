import { raw as parseRawHtml } from "hast-util-raw";
import { sanitize } from "hast-util-sanitize";
import { toHtml } from "hast-util-to-html";
import { html, raw } from "hono/html";
import type { PhrasingContent } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { defaultHandlers, type Handler, toHast } from "mdast-util-to-hast";
import { gfm } from "micromark-extension-gfm";
import { htmlUrl } from "#demo/github/shapes/repos.ts";
import type { Repo } from "#demo/github/state.ts";

const ADDITIONS = /(\n|\B#\d+\b|^\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\])/;

/** What GitHub adds to GFM in comments: hard line breaks, links to issues, and the titles of alerts. */
function addition(repo: Repo, value: string): PhrasingContent {
  if (value === "\n") return { type: "break" };
  if (value.startsWith("#"))
    return {
      type: "link",
      url: `${htmlUrl(repo)}/issues/${value.slice(1)}`,
      children: [{ type: "text", value }],
    };
  return { type: "strong", children: [{ type: "text", value: value[2] + value.slice(3, -1).toLowerCase() }] };
}

export function markdown(repo: Repo, source: string) {
  const text: Handler = (state, node, parent) => {
    if (parent?.type === "link" || !ADDITIONS.test(node.value)) return defaultHandlers.text(state, node);
    const parts: string[] = node.value.split(ADDITIONS);
    return parts.flatMap((value, index) =>
      index % 2 ? (state.one(addition(repo, value), parent) ?? []) : { type: "text" as const, value },
    );
  };
  const tree = fromMarkdown(source.replaceAll("\r\n", "\n"), {
    extensions: [gfm()],
    mdastExtensions: [gfmFromMarkdown()],
  });
  // The sanitiser's default schema follows GitHub's own.
  const safe = sanitize(parseRawHtml(toHast(tree, { allowDangerousHtml: true, handlers: { text } })));
  return html`<div class="markdown">${raw(toHtml(safe))}</div>`;
}
