import { expect, test } from "vitest";
import { readEnv } from "#lib/config/env.ts";
import { languageModel } from "./model.ts";

test.for(["anthropic/claude-sonnet-5-5", "anthropic/claude-sonnet-5.5"])(
  "%s is spelt as each service expects",
  (name) => {
    const idWith = (key) => languageModel(readEnv({ [key]: "unused" }), name).modelId;
    expect([idWith("ANTHROPIC_API_KEY"), idWith("AI_GATEWAY_API_KEY")]).toEqual([
      "claude-sonnet-5-5",
      "anthropic/claude-sonnet-5.5",
    ]);
  },
);
