/** Docket's own check run, and what it asks of CI and of reviewers. */
import { activeRun, type Facts } from "#lib/cases/facts.ts";
import type { NewIntent, Write } from "#lib/cases/intents.ts";
import type { Head, PullFacts } from "#lib/cases/pull.ts";
import { stageOf, statuses } from "#lib/cases/status.ts";
import { checkSummary } from "#lib/messages/progress.ts";
import { ownCheckNames } from "#lib/readiness/checks.ts";
import { namesAt } from "./comments.ts";
import type { Place } from "./outputs.ts";

const fixed = (key: string, write: Write): NewIntent => ({ key, write, untrusted: [] });

export function checkIntents(facts: Facts, place: Place): NewIntent[] {
  const { pull, head, goal } = facts.run ?? {};
  if (!pull || !head || facts.isOneOff) return [];
  const status = stageOf(facts);
  const { words, group } = statuses[status];
  const isOver = activeRun(facts) === undefined;
  const isGreen =
    goal === "prove"
      ? status === "proved" && head.proof?.verdict === "proven"
      : status === "ready-for-review";
  const state = isGreen ? "success" : group === "working" ? "running" : "neutral";
  const name = goal === "prove" ? ownCheckNames.prove : ownCheckNames.fix;
  const { body: summary, untrusted } = isOver
    ? { body: words, untrusted: [] }
    : checkSummary(facts, namesAt(place));
  const superseded = {
    kind: "check",
    name,
    state: "neutral",
    title: "Superseded",
    summary: "A newer commit was pushed.",
    onlyIfRunning: true,
  } as const;

  return [
    ...pull.oldHeads.map((commit, index) => fixed(`old-check:${index}:${commit}`, { ...superseded, commit })),
    {
      key: `check:${facts.lastEventId}`,
      slot: "check",
      // A merged pull request keeps the result that it was merged with.
      write: {
        kind: "check",
        name,
        commit: head.commit,
        state,
        title: words,
        summary,
        onlyIfRunning: isOver && !facts.stop,
      },
      untrusted,
    },
    ...(isOver ? [] : requests(pull, head, place)),
  ];
}

function requests({ number: on, reruns, reading }: PullFacts, head: Head, { settings }: Place): NewIntent[] {
  const intents = reruns.map(({ runId, attempt }) =>
    fixed(`rerun:${runId}:${attempt}`, { kind: "rerun", runId, attempt }),
  );
  if (reading?.head !== head.commit) return intents;

  for (const { by, role, state, commit } of reading.reviews) {
    if (head.isOwn && role === "maintainer" && state === "changes-requested" && commit !== head.commit) {
      intents.push(fixed(`review:${by}:${head.commit}`, { kind: "review-request", on, reviewer: by }));
    }
  }

  const review = reading.reviews.find(({ role, commit }) => role === "reviewer" && commit === head.commit);
  const cause = review ? review.state === "failed" && "failed" : !head.isOwn && "pushed";
  if (reading.reviewer && cause) {
    const key = `review-bot:${cause}:${head.commit}`;
    // GitHub takes a review request for Copilot, and for no other App.
    const mention = `@${reading.reviewer.replace("[bot]", "")} review`;
    const body = settings.review.ask ?? (reading.reviewer.startsWith("copilot") ? undefined : mention);
    intents.push(
      fixed(
        key,
        body
          ? { kind: "reply", on, body, marker: key }
          : { kind: "review-request", on, reviewer: reading.reviewer },
      ),
    );
  }
  return intents;
}
