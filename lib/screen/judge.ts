/** The model's reading. It has no tools, and can only add findings. */
import { addAbortListener } from "node:events";
import { z } from "zod";
import { prompt } from "#lib/config/bundled.ts";
import { messageOf } from "#lib/config/log.ts";
import { type Generate, generateJson } from "#lib/models/generate.ts";
import { categories, channelNames, channels, type Finding, type Reading } from "./channels.ts";
import { promptsFor } from "./parts.ts";

const atOnce = 4;

const schema = z.object({
  findings: z.array(
    z.object({
      category: z.enum(categories),
      channel: z.enum(channelNames),
      message: z.string(),
      excerpt: z.string(),
    }),
  ),
});

function eligible(answer: z.output<typeof schema>, readings: Reading[]): Finding[] {
  return answer.findings.map((finding) => {
    const carrier = readings.findLast(({ name }) => channels[name].carries.includes(finding.category));
    if (!carrier) throw new Error(`The model raised ${finding.category}, which no channel here can carry.`);
    const channel = readings.some(({ name }) => name === finding.channel) ? finding.channel : carrier.name;
    return { ...finding, channel, source: "model", releasable: true };
  });
}

/** An unusable answer is asked for once more. A failed call is not: its retries belong to the caller. */
async function judgePart(generate: Generate, part: string, readings: Reading[]): Promise<Finding[]> {
  let wasAnswered = false;
  const noting: Generate = async (request) => {
    const reply = await generate(request);
    wasAnswered = true;
    return reply;
  };
  const ask = async (text: string) =>
    eligible(await generateJson(noting, { instructions: prompt("screen"), prompt: text, schema }), readings);
  return ask(part).catch((error) => {
    if (!wasAnswered) throw error;
    return ask(`${part}\n\nYour last answer could not be used. ${messageOf(error)}\nAnswer again.`);
  });
}

/** What was found before a failure still counts. */
export async function judge(generate: Generate, readings: Reading[], signal: AbortSignal) {
  const { promise: stopped, reject } = Promise.withResolvers<never>();
  const listener = addAbortListener(signal, () => reject(signal.reason));
  const inTime: Generate = (request) =>
    signal.aborted ? stopped : Promise.race([generate(request), stopped]);

  const parts = promptsFor(readings).entries();
  const found: Finding[][] = [];
  let failure: string | undefined;
  const work = async () => {
    for (const [index, part] of parts) {
      try {
        found[index] = await judgePart(inTime, part, readings);
      } catch (error) {
        failure ??= signal.aborted ? "The model did not finish in time." : messageOf(error);
      }
      if (failure !== undefined) return;
    }
  };
  await Promise.all(Array.from({ length: atOnce }, work));
  listener[Symbol.dispose]();
  return { findings: found.flat(), failure, usedModel: found.length > 0 };
}
