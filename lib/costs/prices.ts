import { calcPrice } from "@pydantic/genai-prices";
import type { Env } from "#lib/config/env.ts";
import { providersId, splitModelName } from "#lib/models/model.ts";

export type Tokens = {
  inputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
};

export type Price = { usd: number; estimated: boolean };

/** A model that the price list does not know is never free: it pays the fallback price. */
export function priceOf(env: Env, model: string, tokens: Tokens): Price {
  const { provider } = splitModelName(model);
  const input = tokens.inputTokens + tokens.cacheReadTokens + tokens.cacheWriteTokens;
  const usage = {
    input_tokens: input,
    cache_read_tokens: tokens.cacheReadTokens,
    cache_write_tokens: tokens.cacheWriteTokens,
    output_tokens: tokens.outputTokens,
  };
  const listed = provider ? calcPrice(usage, providersId(model), { providerId: provider }) : null;
  if (listed) return { usd: listed.total_price, estimated: false };
  const perMillion =
    input * env.DOCKET_FALLBACK_INPUT_PRICE + tokens.outputTokens * env.DOCKET_FALLBACK_OUTPUT_PRICE;
  return { usd: perMillion / 1e6, estimated: true };
}
