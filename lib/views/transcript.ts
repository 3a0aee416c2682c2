/** The author's transcript as people read it: a page at a time, with each result under its call. */
import type { ToolResultPart } from "ai";
import { and, desc, eq, lt } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { messages } from "#db/schema.ts";
import type { Entry } from "#lib/author/transcript.ts";

type Passage = { text: string; untrusted: boolean };
export type Said = { kind: "said"; id: string; from: string; role: string; passages: Passage[] };
export type Called = {
  kind: "called";
  id: string;
  tool: string;
  input: { name: string; value: string }[];
  result: string | null;
};
export type Turn = Said | Called;

/** `earlier` is the `before` that gives the page before this one. */
export type TranscriptPage = { turns: Turn[]; earlier: number | null };

const messagesPerPage = 100;
const maxCharacters = 40_000;

export async function readTranscriptPage(db: Db, caseId: number, before?: number): Promise<TranscriptPage> {
  const rows = await db
    .select()
    .from(messages)
    .where(and(eq(messages.caseId, caseId), before ? lt(messages.id, before) : undefined))
    .orderBy(desc(messages.id))
    .limit(messagesPerPage + 1);
  const page = rows.slice(0, messagesPerPage).reverse();
  if (page.length === rows.length) return { turns: turnsOf(page), earlier: null };
  // Results whose call is on the page before are left to that page.
  const start = page.findIndex(({ message }) => message.role !== "tool");
  const whole = page.slice(Math.max(0, start));
  return { turns: turnsOf(whole), earlier: whole[0]?.id ?? null };
}

export function turnsOf(entries: Pick<Entry, "id" | "message">[]): Turn[] {
  const turns: Turn[] = [];
  // Results come in the order of the last reply's calls. Providers can reuse ids, so those are no guide.
  let open: Called[] = [];
  for (const { id: entryId, message } of entries) {
    const { role, content } = message;
    if (role !== "tool") open = [];
    const parts = typeof content === "string" ? [{ type: "text" as const, text: content }] : content;
    for (const [index, part] of parts.entries()) {
      const id = `${entryId}-${index}`;
      if (part.type === "text" && part.text.trim()) {
        turns.push(role === "assistant" ? fromAuthor(id, part.text) : toAuthor(id, part.text));
      } else if (part.type === "tool-call") {
        const call: Called = {
          kind: "called",
          id,
          tool: part.toolName,
          input: fields(part.input),
          result: null,
        };
        turns.push(call);
        open.push(call);
      } else if (part.type === "tool-result") {
        const call = open.shift();
        if (call) call.result = resultOf(part);
      }
    }
  }
  return turns;
}

function fromAuthor(id: string, text: string): Said {
  return {
    kind: "said",
    id,
    from: "Author",
    role: "model",
    passages: [{ text: cut(text), untrusted: false }],
  };
}

function toAuthor(id: string, message: string): Said {
  const envelope = /^<message from="([^"\n]*)" role="([^"\n]*)">\n(.*)\n<\/message>$/s;
  const [, from = "Docket", role = "Docket", body = message] = message.match(envelope) ?? [];
  const passages = body
    .split(/<untrusted>\n(.*?)\n<\/untrusted>/s)
    .map((text, index) => ({ text: cut(text.trim()), untrusted: index % 2 === 1 }))
    .filter(({ text }) => text);
  return { kind: "said", id, from, role, passages };
}

function fields(input: unknown): Called["input"] {
  const named = typeof input === "object" && input !== null ? input : { input };
  return Object.entries(named).map(([name, value]) => ({ name, value: textOf(value) }));
}

export const resultsOf = ({ message }: Pick<Entry, "message">) =>
  message.role === "tool" ? message.content.filter((part) => part.type === "tool-result").map(resultOf) : [];

const resultOf = ({ output }: ToolResultPart) => textOf("value" in output ? output.value : output);

const textOf = (value: unknown) =>
  cut(typeof value === "string" ? value : JSON.stringify(value ?? null, null, 2));

const cut = (text: string) =>
  text.length > maxCharacters
    ? `${text.slice(0, maxCharacters)}\n[${text.length - maxCharacters} more characters are not shown]`
    : text;
