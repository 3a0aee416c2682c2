import { APICallError, generateText, type LanguageModel, type ModelMessage, Output, type ToolSet } from "ai";
import { z } from "zod";
import { Unreachable } from "./model.ts";

const timeoutMs = 170_000;

export type ModelRequest = {
  instructions: string;
  messages: ModelMessage[];
  tools?: ToolSet;
  /** The shape of a JSON answer. */
  schema?: z.ZodType;
  maxOutputTokens: number;
  /** Marks a conversation that only grows, so that providers cache it. */
  cacheKey?: string;
};

type ModelReply = Awaited<ReturnType<typeof generate>>;

/** One model call. Features take this and stay unaware of providers and budgets. */
export type Generate = (request: ModelRequest) => Promise<ModelReply>;

export async function generate(model: LanguageModel, request: ModelRequest, abortSignal?: AbortSignal) {
  const { instructions, messages, tools, schema, maxOutputTokens, cacheKey } = request;
  const mark = cacheKey ? { providerOptions: { anthropic: { cacheControl: { type: "ephemeral" } } } } : {};
  const result = await generateText({
    model,
    instructions: { role: "system", content: instructions, ...mark },
    messages: messages.map((message, index) =>
      index === messages.length - 1 ? { ...message, ...mark } : message,
    ),
    tools,
    // Left as text, since an answer of the wrong shape was paid for and must reach the ledger.
    output: schema && { ...Output.text(), responseFormat: Output.object({ schema }).responseFormat },
    providerOptions: cacheKey ? { openai: { promptCacheKey: cacheKey } } : {},
    maxOutputTokens,
    // Each try needs its own reservation, so retries belong to the step.
    maxRetries: 0,
    timeout: timeoutMs,
    abortSignal,
  });
  return {
    text: result.text,
    usage: result.usage,
    message: result.response.messages.find((message) => message.role === "assistant"),
  };
}

/** Whether the set-up or the request itself is wrong, so that sending it again cannot help. */
export function isHopeless(error: unknown): boolean {
  if (error instanceof Unreachable) return true;
  return APICallError.isInstance(error) && !error.isRetryable && (error.statusCode ?? 0) >= 400;
}

/** Asks for JSON of the given shape, and throws if the answer is anything else. */
export async function generateJson<T>(
  ask: Generate,
  request: { instructions: string; prompt: string; schema: z.ZodType<T> },
): Promise<T> {
  const { instructions, prompt, schema } = request;
  const messages = [{ role: "user" as const, content: prompt }];
  const { text } = await ask({ instructions, messages, schema, maxOutputTokens: 4000 });
  try {
    return schema.parse(JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1)));
  } catch (cause) {
    const why = cause instanceof z.ZodError ? z.prettifyError(cause) : "It is not JSON.";
    throw new Error(`The model's answer has the wrong shape. ${why}`);
  }
}
