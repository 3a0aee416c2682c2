/** The requests that make up the author's side of a run. */
import type { ModelMessage } from "ai";
import { prompt } from "#lib/config/bundled.ts";
import type { Generate, ModelRequest } from "#lib/models/generate.ts";
import { untrusted } from "#lib/models/untrusted.ts";
import { fromDocket } from "./inbox.ts";
import { authorTools } from "./tools.ts";
import { conversation, type Entry, type NewEntry, type TranscriptKey } from "./transcript.ts";

/** About 70,000 tokens of code, which leaves room in the smallest windows in common use. */
const compactAtBytes = 240_000;

export function turnRequest(key: TranscriptKey, messages: ModelMessage[]): ModelRequest {
  return {
    instructions: prompt("author"),
    messages,
    tools: authorTools,
    maxOutputTokens: 12_000,
    cacheKey: `docket-${key.caseId}-${key.runId}`,
  };
}

export function needsCompaction(transcript: Entry[]): boolean {
  const since = transcript.slice(transcript.findLastIndex(({ mark }) => mark === "summary") + 1);
  const unpinned = since.filter(({ mark }) => mark !== "pinned").map(({ message }) => message);
  return Buffer.byteLength(JSON.stringify(unpinned)) > compactAtBytes;
}

/** The request extends the conversation, so it is read from the provider's cache. */
export async function compact(
  generate: Generate,
  key: TranscriptKey,
  transcript: Entry[],
): Promise<NewEntry> {
  const { text } = await generate(
    turnRequest(key, [...conversation(transcript), fromDocket(prompt("compact"))]),
  );
  if (!text.trim()) throw new Error("The model gave no summary of its work.");
  // The summary retells what outsiders wrote, and must not pass it on under Docket's name.
  const summary = `Your earlier turns were replaced by your own notes on them. Go on from here.\n${untrusted(text)}`;
  return { message: fromDocket(summary), mark: "summary" };
}
