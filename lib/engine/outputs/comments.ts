import type { Facts } from "#lib/cases/facts.ts";
import type { NewIntent } from "#lib/cases/intents.ts";
import type { Message } from "#lib/messages/markdown.ts";
import { movedComment, progressComment, stoppedComment } from "#lib/messages/progress.ts";
import { authorReply, refusalReply } from "#lib/messages/replies.ts";
import { hasTriageNews } from "#lib/messages/triage.ts";
import { trialComment } from "#lib/messages/trial.ts";
import type { Place } from "./outputs.ts";

export const namesAt = ({ slug, webUrl, settings: { labels } }: Place) => ({
  slug,
  webUrl,
  fixLabel: labels.fix,
  reproduceLabel: labels.reproduce,
});

export function commentIntents(facts: Facts, place: Place): NewIntent[] {
  return [...replies(facts, place), ...keptComments(facts, place)];
}

/** The comments that are written once and then edited. */
function keptComments(facts: Facts, place: Place): NewIntent[] {
  const { run, stop, track } = facts;
  const { subject } = place;
  const names = namesAt(place);
  const on = run?.pull?.number ?? subject;
  const keep = (marker: string, on: number, { body, untrusted }: Message): NewIntent => ({
    key: `${marker}:${on}:${facts.lastEventId}`,
    slot: `${marker}:${on}`,
    write: { kind: "progress", on, body, marker, editOnly: stop !== undefined },
    untrusted,
  });
  const marker = track === "fix" ? "progress" : track;

  if (stop) return run ? [keep(marker, on, stoppedComment(stop, run.goal, names))] : [];
  const hasNews = run || facts.handOff || hasTriageNews(facts);
  // A second triage may have less to say, and the first one's questions must not stay.
  const hasComment = facts.triage && facts.commentIds[`${marker}:${on}`];
  if (!hasNews && !hasComment) return [];
  if (facts.isOneOff && on !== subject) return [keep(marker, subject, movedComment(facts, on))];
  return [
    keep(marker, on, progressComment(facts, names)),
    ...(on === subject ? [] : [keep(marker, subject, movedComment(facts, on))]),
    ...(run?.pull?.trial ? [keep(`try-${run.number}`, subject, trialComment(run, run.pull))] : []),
  ];
}

function replies({ refusals, run, stop }: Facts, { subject }: Place): NewIntent[] {
  const reply = (marker: string, on: number, { body, untrusted }: Message, thread?: number): NewIntent => ({
    key: marker,
    write: { kind: "reply", on, body, marker, thread },
    untrusted,
  });
  // One answer for each outsider, and few in all, or anyone could make Docket fill a thread.
  const outsiders = [
    ...new Set(refusals.filter(({ why }) => why === "permission").map(({ by }) => by)),
  ].slice(0, 3);
  return [
    ...refusals
      .filter(({ why, by }) => why !== "permission" || outsiders.includes(by))
      .map(({ id, by, on, why }) =>
        reply(`refusal:${why === "permission" ? by : id}`, on, refusalReply(by, why)),
      ),
    ...(stop ? [] : (run?.replies ?? [])).map(({ id, text, on, thread }) =>
      reply(`reply:${id}`, on ?? subject, authorReply(text), thread),
    ),
  ];
}
