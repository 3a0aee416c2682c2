/** A run's conversation with the model. Rows are only ever added, so each request extends the last. */
import type { ModelMessage, ToolCallPart } from "ai";
import { and, asc, eq } from "drizzle-orm";
import type { Db } from "#db/connect.ts";
import { messages } from "#db/schema.ts";

export type TranscriptKey = { caseId: number; runId: number };
export type NewEntry = Pick<typeof messages.$inferInsert, "message" | "eventId" | "mark">;
export type Entry = typeof messages.$inferSelect;

/** `id` is ours, since providers can reuse theirs. */
export type OpenCall = ToolCallPart & { id: string };

export function readTranscript(db: Db, { caseId, runId }: TranscriptKey): Promise<Entry[]> {
  return db
    .select()
    .from(messages)
    .where(and(eq(messages.caseId, caseId), eq(messages.runId, runId)))
    .orderBy(asc(messages.id));
}

export async function addEntries(tx: Db, key: TranscriptKey, entries: NewEntry[]): Promise<void> {
  if (entries.length) await tx.insert(messages).values(entries.map((entry) => ({ ...entry, ...key })));
}

/** What the model is shown: everything since the last summary, and what was pinned before it. */
export function conversation(transcript: Entry[]): ModelMessage[] {
  const start = transcript.findLastIndex(({ mark }) => mark === "summary");
  return transcript
    .filter(({ mark }, index) => index >= start || mark === "pinned")
    .map(({ message }) => message);
}

export const lastEventSeen = (transcript: Entry[]) =>
  transcript.reduce((last, { eventId }) => Math.max(last, eventId ?? 0), 0);

/** The calls of the last reply that have no result yet. Results are stored in order, one to a row. */
export function openCalls(transcript: Entry[]): OpenCall[] {
  const at = transcript.findLastIndex(({ message }) => message.role !== "tool");
  const reply = transcript[at];
  if (!reply) return [];
  return toolCallsOf(reply.message)
    .map((call, index) => ({ ...call, id: `call-${reply.id}-${index}` }))
    .slice(transcript.length - at - 1);
}

export function toolCallsOf({ role, content }: ModelMessage): ToolCallPart[] {
  if (role !== "assistant" || typeof content === "string") return [];
  return content.filter((part) => part.type === "tool-call");
}

export function resultEntry({ toolCallId, toolName }: ToolCallPart, value: string): NewEntry {
  const output = { type: "text" as const, value };
  return { message: { role: "tool", content: [{ type: "tool-result", toolCallId, toolName, output }] } };
}
