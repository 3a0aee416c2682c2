import { z } from "zod";

export interface ToolCall {
  name: string;
  input: unknown;
}

interface Message {
  role: "user" | "assistant" | "tool";
  text: string;
  /** What an assistant message called. */
  toolCalls: (ToolCall & { id: string })[];
  /** The call that a tool message answers. */
  answers?: ToolCall & { id: string };
}

export interface ModelRequest {
  model: string;
  system: string;
  /** Every message but the system ones. */
  messages: Message[];
  tools: string[];
}

const jsonText = z.string().transform((text, context): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue("Expected JSON text");
    return z.NEVER;
  }
});

const parts = z.array(z.object({ text: z.string().default("") }));

export const chatRequest = z.object({
  model: z.string(),
  stream: z.literal(false, "This stand-in does not stream").nullish(),
  tools: z.array(z.object({ function: z.object({ name: z.string() }) })).default([]),
  messages: z
    .array(
      z.object({
        role: z.enum(["system", "developer", "user", "assistant", "tool"]),
        content: z
          .union([z.string(), parts.transform((all) => all.map((part) => part.text).join(""))])
          .nullish(),
        tool_call_id: z.string().optional(),
        tool_calls: z
          .array(z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: jsonText }) }))
          .default([]),
      }),
    )
    .min(1),
});

export function toModelRequest(body: z.infer<typeof chatRequest>): ModelRequest {
  const system: string[] = [];
  const messages: Message[] = [];
  for (const { role, content, tool_calls, tool_call_id } of body.messages) {
    const text = content ?? "";
    if (role === "system" || role === "developer") {
      system.push(text);
      continue;
    }
    const asked = messages.findLast((message) => message.role !== "tool")?.toolCalls;
    messages.push({
      role,
      text,
      toolCalls: tool_calls.map(({ id, function: call }) => ({ id, name: call.name, input: call.arguments })),
      answers: asked?.find((call) => call.id === tool_call_id),
    });
  }
  const tools = body.tools.map((tool) => tool.function.name);
  return { model: body.model, system: system.join("\n\n"), messages, tools };
}

/** Real providers refuse a transcript in which tool calls and their results do not pair up. */
export function pairingError({ messages }: ModelRequest): string | undefined {
  if (messages.some((message) => message.role === "tool" && !message.answers)) {
    return "Messages with role 'tool' must be a response to a preceding message with 'tool_calls'.";
  }
  const answered = new Set(messages.map((message) => message.answers));
  const open = messages.flatMap((message) => message.toolCalls).find((call) => !answered.has(call));
  return open && `The tool call ${open.id} must be followed by a tool message that responds to it.`;
}
