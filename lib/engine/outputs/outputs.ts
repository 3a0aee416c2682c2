/** Every write that a case's facts call for. It is pure: keys and slots keep a write from repeating. */
import type { Facts } from "#lib/cases/facts.ts";
import { isWithheld } from "#lib/cases/holds.ts";
import type { NewIntent } from "#lib/cases/intents.ts";
import { stageOf, statuses } from "#lib/cases/status.ts";
import type { Settings } from "#lib/config/settings.ts";
import { withheldComment } from "#lib/messages/progress.ts";
import { checkIntents } from "./checks.ts";
import { commentIntents } from "./comments.ts";
import { labelIntents } from "./labels.ts";
import { publishIntents } from "./publishing.ts";

export type Place = { subject: number; slug: string; webUrl: string; settings: Settings };

export const wantedIntents = (facts: Facts, place: Place) =>
  calledFor(facts, place).map((intent) => withoutHeldText(intent, facts));

/** The untrusted texts that the case would send if none were held. */
export const wantedTexts = (facts: Facts, place: Place) =>
  calledFor(facts, place).flatMap(({ untrusted }) => untrusted);

function calledFor(facts: Facts, place: Place): NewIntent[] {
  const isKnown = facts.triage || facts.handOff || facts.stop;
  if (facts.confidential || !isKnown || facts.isWithdrawn) return [];
  const threads = [facts.issue, facts.pull?.number, facts.run?.pull?.number];
  return [publishIntents, labelIntents, commentIntents, checkIntents, ticketIntents]
    .flatMap((intentsOf) => intentsOf(facts, place))
    .filter(({ write }) => !("on" in write) || threads.includes(write.on));
}

/** The whole write is its untrusted text, so an approval covers exactly these bytes, and with the id only once. */
function ticketIntents({ run, stop }: Facts): NewIntent[] {
  return (stop ? [] : (run?.tickets ?? [])).map(({ id, service, request, writeId }) => {
    const payload = { service, request, writeId };
    return {
      key: `relay:${id}`,
      write: { kind: "relay", ...payload },
      untrusted: [JSON.stringify(payload, null, 2)],
    };
  });
}

/** A comment or check that is kept current says its status in fixed wording while part of it is held. */
function withoutHeldText(intent: NewIntent, facts: Facts): NewIntent {
  const { write, untrusted } = intent;
  const { words, group } = statuses[stageOf(facts)];
  // Otherwise each change of plan would be one more thing for a maintainer to release.
  const isPassing = facts.hasReadPrivate && group === "working";
  if (!untrusted.some((text) => isPassing || isWithheld(facts.holds, text))) return intent;
  const { body } = withheldComment(words);
  if (write.kind === "progress") return { ...intent, write: { ...write, body }, untrusted: [] };
  return write.kind === "check" ? { ...intent, write: { ...write, summary: body }, untrusted: [] } : intent;
}
