import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, stepCountIs, tool } from "ai";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { type Script, startModel } from "./server.ts";

async function serve(script: Script) {
  const { url, close } = await startModel(script);
  onTestFinished(close);
  return { url, model: createOpenAICompatible({ name: "demo", baseURL: url })("author") };
}

test("the real provider runs a tool loop, and its second call is cached", async () => {
  const { model } = await serve(({ model: id, system, messages, tools }) => {
    const last = messages.at(-1);
    if (last?.answers) return { text: `${id}, ${system}, ${last.answers.name}, ${last.text}` };
    return { toolCalls: tools.map((name) => ({ name, input: { path: "a.js" } })) };
  });
  const read = tool({ inputSchema: z.object({ path: z.string() }), execute: ({ path }) => `inside ${path}` });
  const { text, steps } = await generateText({
    model,
    instructions: "be brief",
    prompt: "Go",
    tools: { read },
    stopWhen: stepCountIs(3),
  });

  expect(text).toBe("author, be brief, read, inside a.js");
  expect(steps.map(({ usage }) => usage.inputTokenDetails.cacheReadTokens)).toEqual([
    0,
    steps[0]?.usage.inputTokens,
  ]);
});

test("a script can fail with a status", async () => {
  const { model } = await serve(() => ({ status: 529, message: "Overloaded" }));
  await expect(generateText({ model, prompt: "Go", maxRetries: 0 })).rejects.toMatchObject({
    statusCode: 529,
    message: "Overloaded",
  });
});

test("a tool call without its result is refused", async () => {
  const { url } = await serve(() => ({ text: "Fine" }));
  const messages = [
    { role: "assistant", tool_calls: [{ id: "1", function: { name: "read", arguments: "{}" } }] },
  ];
  const response = await fetch(`${url}/chat/completions`, {
    method: "POST",
    body: JSON.stringify({ model: "author", messages }),
  });
  expect([response.status, await response.text()]).toEqual([
    400,
    expect.stringContaining("must be followed"),
  ]);
});
