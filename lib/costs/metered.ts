import { APICallError, asSchema, type LanguageModelUsage } from "ai";
import type { Db } from "#db/connect.ts";
import type { Env } from "#lib/config/env.ts";
import { type Generate, generate, type ModelRequest } from "#lib/models/generate.ts";
import { languageModel } from "#lib/models/model.ts";
import { type Account, type Purpose, reserve, settle } from "./ledger.ts";
import { priceOf } from "./prices.ts";

export type Meter = {
  db: Db;
  env: Env;
  account: Account;
  model: string;
  purpose: Purpose;
  signal?: AbortSignal;
};

/** Model calls that are reserved against the budgets first, and entered in the ledger after. */
export function metered({ db, env, account, model, purpose, signal }: Meter): Generate {
  return async (request) => {
    const target = languageModel(env, model);
    const id = await reserve(db, account, { purpose, model, usd: worstCaseUsd(env, model, request) });
    const reply = await generate(target, request, signal).catch(async (error) => {
      // Without an answer the provider may have billed the call, so then the reservation stands.
      if (wasNotBilled(error)) await settle(db, id, { usd: 0, estimated: false });
      throw error;
    });
    const tokens = tokensOf(reply.usage);
    if (tokens) await settle(db, id, { ...tokens, ...priceOf(env, model, tokens) });
    return reply;
  };
}

/** No token is shorter than a byte, and none costs more than one that is written to the cache. */
export function worstCaseUsd(env: Env, model: string, request: ModelRequest): number {
  const tools = Object.values(request.tools ?? {}).map((tool) => [
    tool.description,
    asSchema(tool.inputSchema).jsonSchema,
  ]);
  const schema = request.schema && asSchema(request.schema).jsonSchema;
  const bytes = Buffer.byteLength(JSON.stringify([request.instructions, request.messages, tools, schema]));
  const outputTokens = request.maxOutputTokens;
  return priceOf(env, model, { inputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: bytes, outputTokens })
    .usd;
}

function wasNotBilled(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const wasRejected = "statusCode" in error && Number(error.statusCode) >= 400;
  return (
    wasRejected || (APICallError.isInstance(error) && /ECONNREFUSED|ENOTFOUND|EAI_AGAIN/.test(error.message))
  );
}

function tokensOf({ inputTokens, outputTokens, inputTokenDetails, outputTokenDetails }: LanguageModelUsage) {
  if (inputTokens === undefined || outputTokens === undefined) return;
  const { cacheReadTokens = 0, cacheWriteTokens = 0 } = inputTokenDetails;
  return {
    inputTokens: inputTokens - cacheReadTokens - cacheWriteTokens,
    cacheReadTokens,
    cacheWriteTokens,
    outputTokens,
    reasoningTokens: outputTokenDetails.reasoningTokens ?? 0,
  };
}
