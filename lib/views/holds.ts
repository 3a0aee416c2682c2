import type { Db } from "#db/connect.ts";
import type { Hold } from "#lib/cases/events.ts";
import type { Facts } from "#lib/cases/facts.ts";
import { isReleasable } from "#lib/cases/holds.ts";
import { leavesOf } from "./leaves.ts";
import { diffOf, readPatch } from "./patch.ts";

export type HoldView = Awaited<ReturnType<typeof readHolds>>[number];

const whyWords: Record<Hold["why"], string> = {
  screen: "The screen held a write.",
  private: "A write waits, because this case has read private data.",
  repeat: "A write waits, because part of it was discarded before.",
  ticket: "A write to a connector awaits your approval.",
};

export function describeHold({ why, screening, isPrivate }: Hold): string {
  const isUnread = why === "screen" && screening.verdict === "unexamined";
  const words = isUnread ? "A write waits, because the screen could not examine it." : whyWords[why];
  return isPrivate && why !== "private" ? `${words} This case has read private data.` : words;
}

/** Each with all that a release would send. */
export function readHolds(db: Db, caseId: number, { holds }: Facts) {
  return Promise.all(
    holds.open.map(async (hold) => {
      const { id, why, kind, texts, screening, expiresAt, candidateId = null } = hold;
      const patch = candidateId === null ? undefined : await readPatch(db, caseId, candidateId);
      return {
        id,
        why,
        kind,
        words: describeHold(hold),
        screening,
        texts,
        /** A connector's request, which is held as JSON. */
        fields: kind === "relay" ? texts.flatMap((text) => leavesOf(JSON.parse(text))) : null,
        candidateId,
        diff: patch ? diffOf(patch.toString()) : [],
        isReleasable: isReleasable(hold),
        expiresAt: expiresAt ? new Date(expiresAt) : null,
      };
    }),
  );
}
