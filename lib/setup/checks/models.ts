import type { Env } from "#lib/config/env.ts";
import { priceOf } from "#lib/costs/prices.ts";
import { generate } from "#lib/models/generate.ts";
import { keyVariable, languageModel } from "#lib/models/model.ts";
import { type Check, check } from "#lib/setup/check.ts";

const noTokens = { inputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };

export async function checkModels(env: Env): Promise<Check[]> {
  const { DOCKET_MODEL: author, DOCKET_TRIAGE_MODEL: triage } = env;
  const hint = "None is set, so Docket reproduces and fixes nothing. Set DOCKET_MODEL to provider/id.";
  return Promise.all([
    author ? checkModel("model", env, author) : { name: "model", status: "info" as const, hint },
    ...(triage && triage !== author ? [checkModel("triage model", env, triage)] : []),
  ]);
}

/** One call of a few tokens. */
export function checkModel(name: string, env: Env, model: string): Promise<Check> {
  const key = keyVariable(model, env.DOCKET_MODEL_BASE_URL);
  const advice = `Check the model's name, ${env.DOCKET_MODEL_BASE_URL ? "the server's address " : ""}and the key (${key}).`;
  return check(name, advice, async () => {
    const messages = [{ role: "user" as const, content: "Say OK." }];
    // OpenAI refuses a limit under 16.
    const request = { instructions: "You answer in one word.", messages, maxOutputTokens: 16 };
    await generate(languageModel(env, model), request, AbortSignal.timeout(30_000));
    const price = priceOf(env, model, noTokens).estimated
      ? " Its price is unknown, so budgets use the fallback price."
      : "";
    return { status: "ok", hint: `${model} answered.${price}` };
  });
}
