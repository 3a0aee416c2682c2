import { createHash } from "node:crypto";

const tokens = (characters: number) => Math.ceil(characters / 4);

/** Counts tokens by size. A prompt is cached as far as its leading messages repeat an earlier prompt's. */
export function createMeter() {
  const seen = new Set<string>();
  return (rawRequest: string, reply: unknown) => {
    const {
      model,
      tools = [],
      messages,
    }: { model: string; tools?: unknown[]; messages: unknown[] } = JSON.parse(rawRequest);
    const prefix = createHash("sha256").update(model);
    let size = 0;
    let cachedSize = 0;
    for (const part of [...tools, ...messages].map((each) => JSON.stringify(each))) {
      const key = prefix.update(part).copy().digest("base64");
      size += part.length;
      if (seen.has(key)) cachedSize = size;
      seen.add(key);
    }
    const completion = tokens(JSON.stringify(reply).length);
    return {
      prompt_tokens: tokens(size),
      completion_tokens: completion,
      total_tokens: tokens(size) + completion,
      prompt_tokens_details: { cached_tokens: tokens(cachedSize) },
    };
  };
}
