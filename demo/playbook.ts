/** The parts that scripts for the stand-in model are made of. */
import type { ModelRequest, Reply } from "./model/server.ts";

export const call = (name: string, input: object = {}): Reply => ({ toolCalls: [{ name, input }] });

export const json = (answer: object): Reply => ({ text: JSON.stringify(answer) });

/** Which of Docket's prompts a request carries. */
export function purposeOf({ tools, system }: ModelRequest): "author" | "triage" | "comparison" {
  if (tools.length > 0) return "author";
  return system.startsWith("You triage") ? "triage" : "comparison";
}

/** The next of these replies. It goes by the transcript alone, so a repeated request gets the same one. */
export function nextOf<Turn>(turns: Turn[], { messages }: ModelRequest): Turn | undefined {
  return turns[messages.filter(({ role }) => role === "assistant").length];
}

export const triageOf = (summary: string, rest: object = {}) => ({
  kind: "bug",
  severity: "medium",
  areas: [],
  reproducible: true,
  dataLoss: false,
  vulnerability: false,
  summary,
  ...rest,
});
