/** The part of the gate that decides whether a write's untrusted text and code may leave. */
import { readCandidate } from "#lib/cases/candidates.ts";
import { protectedPaths } from "#lib/cases/change-rules.ts";
import { hashOf } from "#lib/cases/holds.ts";
import type { Intent } from "#lib/cases/intents.ts";
import type { Settings } from "#lib/config/settings.ts";
import { BudgetSpent } from "#lib/costs/ledger.ts";
import { type Generate, isHopeless } from "#lib/models/generate.ts";
import { configuredRegistries } from "#lib/sandbox/registries.ts";
import { type Evidence, ownSecrets, type Screening, screen } from "#lib/screen/screen.ts";
import type { StepContext } from "../step.ts";
import { background } from "./background.ts";
import { modelFor, modelName } from "./model.ts";
import type { Outcome } from "./send.ts";

/** A passing fault of the model's is tried this often before it counts as the screen failing. */
const tries = 3;

/** Returns nothing once every part is cleared. Fixed wording has no parts, so it skips the screen. */
export async function clearance(
  intent: Intent,
  context: StepContext,
  settings: Settings,
): Promise<Outcome | undefined> {
  const { holds, hasReadPrivate: isPrivate } = context.facts;
  const { id: intentId, write } = intent;
  const candidateId = write.kind === "commit" ? write.candidateId : undefined;
  if (holds.discardedIntents.includes(intentId)) {
    return {
      state: "void",
      events: candidateId ? [{ type: "handed-off", cause: "discarded", detail: "" }] : [],
    };
  }

  const patch =
    candidateId === undefined ? undefined : (await readCandidate(context.docket.db, candidateId)).patch;
  const parts = [...new Set(intent.untrusted), ...(patch ? [patch] : [])];
  const standing = parts.map((part) => holds.byHash[hashOf(part)]);
  if (standing.includes("held")) return { state: "held" };
  const fresh = parts.filter((_, index) => standing[index] !== "cleared");
  if (fresh.length === 0) return;

  const texts = fresh.filter((part) => typeof part === "string");
  const outgoing = {
    text: { text: texts.join("\n\n") },
    ...(patch && { patch: { text: patch.toString() } }),
  };
  const screening = await screenWith(context, settings, {
    ...(await background(intent, context)),
    ...outgoing,
  });

  const hashes = fresh.map(hashOf);
  const reasons = {
    ticket: write.kind === "relay",
    screen: screening.holds,
    repeat: standing.includes("discarded"),
    private: isPrivate,
  };
  const why = (["ticket", "screen", "repeat", "private"] as const).find((reason) => reasons[reason]);
  if (!why) return { state: "pending", events: [{ type: "screened", hashes, warnings: screening.warnings }] };
  const hold = { why, isPrivate, intentId, kind: write.kind, hashes, texts, candidateId, screening };
  return { state: "held", events: [{ type: "write-held", ...hold }] };
}

async function screenWith(context: StepContext, settings: Settings, evidence: Evidence): Promise<Screening> {
  let fault: unknown;
  const generate: Generate = (request) =>
    modelFor(
      context,
      "screen",
    )(request).catch((error) => {
      if (!isHopeless(error) && !(error instanceof BudgetSpent)) fault = error;
      throw error;
    });
  const screening = await screen(evidence, {
    generate: modelName(context, "screen") ? generate : undefined,
    secrets: ownSecrets(context.docket.env.variables),
    isProtected: protectedPaths(settings),
    registries: async () => (await configuredRegistries(["npm", "pip"])).urls,
    ...settings.screen,
    signal: context.lease.signal,
  });
  if (fault && context.row.failures + 1 < tries) throw fault;
  return screening;
}
