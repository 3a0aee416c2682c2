import { z } from "zod";
import { prompt } from "#lib/config/bundled.ts";
import { type Generate, generateJson } from "#lib/models/generate.ts";
import { untrusted } from "#lib/models/untrusted.ts";
import { kinds } from "./kinds.ts";

const schema = z.object({
  kind: z.enum(kinds),
  severity: z.enum(["low", "medium", "high", "critical"]),
  areas: z.array(z.string()),
  reproducible: z.boolean(),
  dataLoss: z.boolean(),
  vulnerability: z.boolean(),
  summary: z.string(),
});

export type Triage = z.output<typeof schema>;

export type Area = { name: string; description: string };

/** Areas that the model makes up are dropped. */
export async function triageIssue(
  generate: Generate,
  issue: { title: string; body: string },
  areas: Area[],
): Promise<Triage> {
  const answer = await generateJson(generate, {
    instructions: prompt("triage"),
    prompt: `Areas: ${JSON.stringify(areas)}\n\n${untrusted(`${issue.title}\n\n${issue.body}`)}`,
    schema,
  });
  const known = [...new Set(answer.areas)].filter((name) => areas.some((area) => area.name === name));
  return { ...answer, areas: known.slice(0, 3), summary: answer.summary.slice(0, 300) };
}
