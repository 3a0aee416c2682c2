/** Closes the holds that no longer need a maintainer. */
import { reopenHeldIntents } from "#lib/cases/intents.ts";
import { wantedTexts } from "../outputs/outputs.ts";
import type { Step, StepContext } from "../step.ts";

/** For a hold that has expired, or whose write the case has moved on from. */
export function lapse({ facts, place }: StepContext): Step | undefined {
  for (const { id: holdId, kind, expiresAt = Infinity, texts, candidateId } of facts.holds.open) {
    const { candidate, ending } = facts.run ?? {};
    const isStale =
      kind === "commit"
        ? candidate?.id !== candidateId || candidate?.stage !== "cleared" || ending
        : (kind === "progress" || kind === "check") &&
          !wantedTexts(facts, place).some((text) => texts.includes(text));
    const decision = expiresAt <= Date.now() ? "expired" : isStale && "withdrawn";
    if (!decision) continue;
    return {
      run: ({ commit, row }) =>
        commit({
          events: [{ key: `decided:${holdId}`, type: "write-decided", holdId, kind, decision, by: "Docket" }],
          also: (tx) => reopenHeldIntents(tx, row.id),
        }),
    };
  }
}
