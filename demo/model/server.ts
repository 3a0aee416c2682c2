import { randomUUID } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { z } from "zod";
import { listen } from "#demo/listen.ts";
import { chatRequest, type ModelRequest, pairingError, type ToolCall, toModelRequest } from "./request.ts";
import { createMeter } from "./usage.ts";

export type { ModelRequest } from "./request.ts";

export type Reply =
  /** With `drop`, the connection is cut in place of the answer. */
  | { text?: string; toolCalls?: ToolCall[]; drop?: boolean }
  | { status: number; message?: string; headers?: Record<string, string> };

export type Script = (request: ModelRequest) => Reply | Promise<Reply>;

export interface StandInModel {
  /** The value for DOCKET_MODEL_BASE_URL. */
  url: string;
  /** The body of each request, as it arrived. */
  requests: string[];
  close(): Promise<void>;
}

function failure(status: number, message: string, headers?: Record<string, string>) {
  const type = status < 500 ? "invalid_request_error" : "server_error";
  return Response.json({ error: { message, type, param: null, code: null } }, { status, headers });
}

/** Serves a script as OpenAI's chat completions, so that the real provider code runs against it. */
export async function startModel(script: Script, options: { port?: number } = {}): Promise<StandInModel> {
  const requests: string[] = [];
  const meter = createMeter();
  const app = new Hono<{ Bindings: HttpBindings }>();

  app.post("/v1/chat/completions", async (c) => {
    const raw = await c.req.text();
    requests.push(raw);
    const body = chatRequest.safeParse(await c.req.json().catch(() => undefined));
    if (!body.success) return failure(400, z.prettifyError(body.error));
    const request = toModelRequest(body.data);
    const unpaired = pairingError(request);
    if (unpaired) return failure(400, unpaired);

    const reply = await script(request);
    if ("status" in reply) return failure(reply.status, reply.message ?? "Scripted failure.", reply.headers);
    if (reply.drop) c.env.incoming.socket.destroy();
    const calls = reply.toolCalls?.map(({ name, input }) => ({
      id: `call_${randomUUID().replaceAll("-", "")}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
    const message = { role: "assistant", content: reply.text ?? null, tool_calls: calls };
    return c.json({
      id: `chatcmpl-${randomUUID()}`,
      object: "chat.completion",
      created: Math.floor(Date.now() / 1000),
      model: request.model,
      choices: [{ index: 0, message, finish_reason: calls?.length ? "tool_calls" : "stop" }],
      usage: meter(raw, message),
    });
  });
  app.onError((error) => failure(500, `The script threw: ${error.message}`));

  const { url, close } = await listen(app.fetch, options.port);
  return { url: `${url}/v1`, requests, close };
}
