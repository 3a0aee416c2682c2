/** What a model says about a report. */
import { z } from "zod";
import { prompt } from "#lib/config/bundled.ts";
import { type Generate, generateJson } from "#lib/models/generate.ts";
import { untrusted } from "#lib/models/untrusted.ts";
import type { Report } from "./issue.ts";
import { type Kind, kinds } from "./kinds.ts";
import type { Area } from "./labels.ts";

const schema = z.object({
  kind: z.enum(kinds),
  confidence: z.number(),
  severity: z.enum(["low", "medium", "high", "critical"]),
  size: z.enum(["small", "medium", "large"]),
  areas: z.array(z.string()),
  reproducible: z.boolean(),
  questions: z.array(z.string()),
  dataLoss: z.boolean(),
  vulnerability: z.boolean(),
  summary: z.string(),
});

export type Opinion = z.output<typeof schema>;

/** A past issue, with the labels that people gave it. */
export type Example = Report & { labels: string[] };

export const mostExamples = 5;
export const exampleLength = 400;

export async function askModel(
  generate: Generate,
  { title, body }: Report,
  known: { areas: Area[]; examples: Example[]; kind: Kind | undefined },
): Promise<Opinion> {
  const examples = known.examples.map(({ title, body, labels }) =>
    JSON.stringify({ labels, title, body: body.slice(0, exampleLength) }),
  );
  const parts = [
    `Areas: ${JSON.stringify(known.areas)}`,
    known.kind && `The kind is known: ${known.kind}.`,
    !known.kind && examples.length > 0 && `Similar past issues:\n${untrusted(examples.join("\n"))}`,
    `The issue:\n${untrusted(`${title}\n\n${body}`)}`,
  ];
  const answer = await generateJson(generate, {
    instructions: prompt("triage"),
    prompt: parts.filter(Boolean).join("\n\n"),
    schema,
  });
  return {
    ...answer,
    // Some models answer in per cent.
    confidence: Math.min(1, answer.confidence > 2 ? answer.confidence / 100 : answer.confidence),
    questions: answer.questions.filter((question) => question.trim()).slice(0, 4),
    summary: answer.summary.slice(0, 300),
  };
}
