/** Every write that a case's facts call for. It is pure: keys and slots keep a write from repeating. */
import type { Facts } from "#lib/cases/facts.ts";
import type { NewIntent } from "#lib/cases/intents.ts";
import type { Settings } from "#lib/config/settings.ts";
import { checkIntents } from "./checks.ts";
import { commentIntents } from "./comments.ts";
import { labelIntents } from "./labels.ts";
import { publishIntents } from "./publishing.ts";

export type Place = { subject: number; slug: string; webUrl: string; settings: Settings };

export function wantedIntents(facts: Facts, place: Place): NewIntent[] {
  const isKnown = facts.triage || facts.handOff || facts.stop;
  if (facts.confidential || !isKnown || facts.stop?.via === "transferred") return [];
  const threads = [facts.issue, facts.pull?.number, facts.run?.pull?.number];
  return [publishIntents, labelIntents, commentIntents, checkIntents]
    .flatMap((intentsOf) => intentsOf(facts, place))
    .filter(({ write }) => !("on" in write) || threads.includes(write.on));
}
