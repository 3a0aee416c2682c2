/** The message for a Slack or Discord webhook. A title goes in as code, so it can mention and link nothing. */
import type { Need } from "#lib/cases/highlights.ts";
import { printable } from "#lib/config/printable.ts";
import type { CaseSummary } from "#lib/views/summary.ts";
import { cut } from "./markdown.ts";

type Waiting = CaseSummary & { need: Need | null };
type Notice = { waiting: Waiting[]; total: number; site: string | undefined };
type Link = (url: string, words: string) => string;

const asks: Record<Need, string> = {
  write: "has a held write",
  ticket: "has a ticket to approve",
  candidate: "has a held candidate",
  budget: "has spent its budget",
  "hand-off": "was handed over",
  blocked: "is not ready",
  approval: "awaits approval",
  review: "is ready for review",
};

/** Discord takes 2,000 characters, and Slack 3,000 in a section. */
const maxCharacters = 1800;
const suppressEmbeds = 4;

export function chatMessage(webhook: string, notice: Notice): object {
  if (/^\/api\/(v\d+\/)?webhooks\/[^/]+\/[^/]+\/?$/.test(new URL(webhook).pathname)) {
    const content = linesOf(notice, (url, words) => `[${words}](${url})`, String);
    return { content, allowed_mentions: { parse: [] }, flags: suppressEmbeds };
  }
  const text = linesOf(notice, (url, words) => `<${url}|${words}>`, slackText);
  return {
    text: headline(notice),
    blocks: [{ type: "section", text: { type: "mrkdwn", text, verbatim: true } }],
    unfurl_links: false,
  };
}

const slackText = (text: string) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const headline = ({ total }: Notice) =>
  `${total === 1 ? "A case needs" : `${total} cases need`} a maintainer.`;

function linesOf(notice: Notice, link: Link, escaped: (text: string) => string): string {
  const site = notice.site?.replace(/\/+$/, "");
  const lines = [headline(notice)];
  for (const { id, repo, number, url, need, title } of notice.waiting) {
    const name = link(site ? `${site}/console/cases/${id}` : url, `${repo}#${number}`);
    const words = cut(printable(title).replace(/\s+/g, " ").replaceAll("`", "'").trim(), 100);
    const line = `• ${name} ${need ? asks[need] : "was decided"}${words && `: \`${escaped(words)}\``}`;
    if ([...lines, line].join("\n").length > maxCharacters) break;
    lines.push(line);
  }
  const more = notice.total - (lines.length - 1);
  if (more > 0)
    lines.push(`And ${more} more in ${site ? link(`${site}/console`, "the inbox") : "the inbox"}.`);
  return lines.join("\n");
}
