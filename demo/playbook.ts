/** The parts that scripts for the stand-in model are made of. */
import type { ModelRequest, Reply } from "./model/server.ts";

export const call = (name: string, input: object = {}): Reply => ({ toolCalls: [{ name, input }] });

export const json = (answer: object): Reply => ({ text: JSON.stringify(answer) });

/** Which of Docket's prompts a request carries. */
export function purposeOf({ tools, system }: ModelRequest): "author" | "triage" | "screen" | "comparison" {
  if (tools.length > 0) return "author";
  if (system.startsWith("You screen")) return "screen";
  return system.startsWith("You triage") ? "triage" : "comparison";
}

/** The next of these replies. It goes by the transcript alone, so a repeated request gets the same one. */
export function nextOf<Turn>(turns: Turn[], { messages }: ModelRequest): Turn | undefined {
  return turns[messages.filter(({ role }) => role === "assistant").length];
}

/** The request, from the last message to the author that matches. */
export function since(pattern: RegExp, request: ModelRequest): ModelRequest {
  const start = request.messages.findLastIndex(({ role, text }) => role === "user" && pattern.test(text));
  return { ...request, messages: request.messages.slice(Math.max(0, start)) };
}

export const triageOf = (summary: string, rest: object = {}) => ({
  kind: "bug",
  confidence: 0.95,
  severity: "medium",
  size: "small",
  questions: [],
  areas: [],
  reproducible: true,
  dataLoss: false,
  vulnerability: false,
  summary,
  ...rest,
});
