/** Every write that a case's facts call for. It is pure: keys and slots keep a write from repeating. */
import type { Facts } from "#lib/cases/facts.ts";
import type { NewIntent } from "#lib/cases/intents.ts";
import type { Run } from "#lib/cases/run.ts";
import type { Settings } from "#lib/config/settings.ts";
import type { Message } from "#lib/messages/markdown.ts";
import { movedComment, progressComment, stoppedComment } from "#lib/messages/progress.ts";
import { commitMessage, pullBody, pullTitle } from "#lib/messages/pull-request.ts";
import { authorReply, refusalReply } from "#lib/messages/replies.ts";
import { labelIntents } from "./label-outputs.ts";

export type Place = { subject: number; slug: string; settings: Settings };

export function wantedIntents(facts: Facts, place: Place): NewIntent[] {
  const mayPost = !facts.confidential && (facts.triage || facts.handOff || facts.stop);
  if (!mayPost) return [];
  const isOurs = [facts.issue, facts.run?.pull?.number];
  const run = facts.stop ? undefined : facts.run;
  return [
    ...(run ? publishIntents(facts, run, place) : []),
    ...labelIntents(facts, place),
    ...replyIntents(facts, run, place),
    ...progressIntents(facts, place),
  ].filter(({ write }) => !("on" in write) || isOurs.includes(write.on));
}

function progressIntents(facts: Facts, { subject, slug, settings }: Place): NewIntent[] {
  const names = { slug, fixLabel: settings.labels.fix, reproduceLabel: settings.labels.reproduce };
  const pull = facts.run?.pull?.number;
  const comment = (on: number, { body, untrusted }: Message): NewIntent => ({
    key: `progress:${on}:${facts.lastEventId}`,
    slot: `progress:${on}`,
    write: { kind: "progress", on, body, marker: "progress", editOnly: facts.stop !== undefined },
    untrusted,
  });

  if (facts.stop) return facts.run ? [comment(pull ?? subject, stoppedComment(facts.stop, names))] : [];
  const hasNews =
    facts.run || facts.handOff || (typeof facts.triage === "object" && facts.triage.kind !== "spam");
  if (!hasNews) return [];
  const progress = comment(pull ?? subject, progressComment(facts, names));
  return pull ? [progress, comment(subject, movedComment(facts, pull))] : [progress];
}

function replyIntents(facts: Facts, run: Run | undefined, { subject }: Place): NewIntent[] {
  const reply = (marker: string, on: number, { body, untrusted }: Message): NewIntent => ({
    key: marker,
    write: { kind: "reply", on, body, marker },
    untrusted,
  });
  // One answer for each person, and few in all, or anyone could make Docket fill a thread.
  const refused = [...new Map(facts.refusals.map((refusal) => [refusal.by, refusal])).values()].slice(0, 3);
  return [
    ...refused.map(({ by, on }) => reply(`refusal:${by}`, on, refusalReply(by))),
    ...(run?.replies ?? []).map(({ id, text, on }) => reply(`reply:${id}`, on ?? subject, authorReply(text))),
  ];
}

function publishIntents(facts: Facts, run: Run, { subject, settings }: Place): NewIntent[] {
  const { candidate, published, origin, base } = run;
  if (facts.handOff || run.ending || !origin || !base) return [];
  // Each approval allows another try of a write that GitHub refused.
  const attempt = run.approvals.length;
  const intents: NewIntent[] = [];

  if (candidate?.stage === "cleared") {
    const { id: candidateId, tree, commit } = candidate;
    const branch = published?.branch ?? `docket-issue-${subject}${run.number > 1 ? `-${run.number}` : ""}`;
    const message = commitMessage(candidate, settings.signOff);
    const parents = [published?.commit ?? origin.commit];
    intents.push(
      commit
        ? {
            key: `branch:${candidateId}:${attempt}`,
            write: { kind: "branch", candidateId, branch, commit },
            untrusted: [],
          }
        : {
            key: `commit:${candidateId}:${attempt}`,
            write: { kind: "commit", candidateId, base: candidate.base, tree, parents, message },
            untrusted: [message],
          },
    );
  }
  if (published) {
    const title = pullTitle(published);
    const { body, untrusted } = pullBody(published, facts.issue ? `#${facts.issue}` : facts.upstream);
    intents.push({
      key: `pull:${published.id}:${attempt}`,
      write: { kind: "pull", branch: published.branch, target: base.branch, title, body },
      untrusted: [title, ...untrusted],
    });
  }
  return intents;
}
