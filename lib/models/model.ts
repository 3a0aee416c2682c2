import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { gateway, type LanguageModel } from "ai";
import type { Env } from "#lib/config/env.ts";

type Direct = { key: string; create(options: { apiKey: string }): (id: string) => LanguageModel };

const providers: Record<string, Direct> = {
  anthropic: { key: "ANTHROPIC_API_KEY", create: createAnthropic },
  openai: { key: "OPENAI_API_KEY", create: createOpenAI },
  google: { key: "GOOGLE_GENERATIVE_AI_API_KEY", create: createGoogleGenerativeAI },
};

export class Unreachable extends Error {}

export function splitModelName(name: string): { provider: string; id: string } {
  const [, provider = "", id = name] = name.match(/^([^/]+)\/(.+)$/) ?? [];
  return { provider, id };
}

/** The gateway writes with dots the versions that Anthropic writes with dashes. People may write either. */
export function providersId(name: string): string {
  const { provider, id } = splitModelName(name);
  return provider === "anthropic" ? id.replaceAll(".", "-") : id;
}

const directProvider = (provider: string) =>
  Object.entries(providers).find(([known]) => known === provider)?.[1];

/** The variable that holds the key for a model, so that no other provider is sent it. */
export function keyVariable(name: string, baseUrl: string | undefined): string {
  if (baseUrl) return "DOCKET_MODEL_API_KEY";
  return directProvider(splitModelName(name).provider)?.key ?? "AI_GATEWAY_API_KEY";
}

/** Resolves `provider/id`: at the base URL if there is one, else with that provider's key, else at the gateway. */
export function languageModel(env: Env, name: string): LanguageModel {
  const { provider, id } = splitModelName(name);
  if (env.DOCKET_MODEL_BASE_URL) {
    return createOpenAICompatible({
      name: "compatible",
      baseURL: env.DOCKET_MODEL_BASE_URL,
      apiKey: env.DOCKET_MODEL_API_KEY,
      supportsStructuredOutputs: true,
    })(id);
  }
  const direct = directProvider(provider);
  const apiKey = env.DOCKET_MODEL_API_KEY ?? (direct && env.variables[direct.key]);
  if (direct && apiKey) return direct.create({ apiKey })(providersId(name));
  if (env.variables.AI_GATEWAY_API_KEY || env.VERCEL)
    return gateway(name.replace(/^(anthropic\/.*-\d)-(\d)$/, "$1.$2"));
  const keys = direct ? `${direct.key} or AI_GATEWAY_API_KEY` : "DOCKET_MODEL_BASE_URL or AI_GATEWAY_API_KEY";
  throw new Unreachable(`There is no way to reach the model ${name}. Set ${keys}.`);
}
