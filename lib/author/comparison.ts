import { z } from "zod";
import type { Report } from "#lib/cases/events.ts";
import { prompt } from "#lib/config/bundled.ts";
import { type Generate, generateJson } from "#lib/models/generate.ts";
import { untrusted } from "#lib/models/untrusted.ts";
import type { Proof } from "#lib/proof/types.ts";
import { listFailures } from "./evidence.ts";

const schema = z.object({ reason: z.string(), matches: z.boolean() });

/** A second reading, with no tools, of whether the failing test is the reported bug. Returns its doubt. */
export async function compareWithReport(
  generate: Generate,
  evidence: { report: Report; thread: string[]; proof: Proof; patch: string },
): Promise<string | null> {
  const { report, thread, proof, patch } = evidence;
  const { matches, reason } = await generateJson(generate, {
    instructions: prompt("comparison"),
    prompt: [
      `The report:\n${untrusted([report.title, report.body, ...thread].join("\n\n"))}`,
      `The failures:\n${untrusted(listFailures("Failed", proof.failedBefore))}`,
      `The patch:\n${untrusted(patch)}`,
    ].join("\n\n"),
    schema,
  });
  return matches ? null : reason.slice(0, 1000);
}
