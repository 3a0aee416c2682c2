/** Reads the pull request as it is now. A delivery only says that it is time to, so their order is nothing. */
import { isDeepStrictEqual } from "node:util";
import type { HandOff } from "#lib/cases/events.ts";
import { type NewEvent, readLog } from "#lib/cases/log.ts";
import type { Head, PullFacts } from "#lib/cases/pull.ts";
import { readinessOf } from "#lib/cases/readiness.ts";
import type { Reading } from "#lib/cases/reading.ts";
import type { Run } from "#lib/cases/run.ts";
import { messageOf } from "#lib/config/log.ts";
import { type Result, readChecks } from "#lib/readiness/checks.ts";
import { diagnose } from "#lib/readiness/failures.ts";
import { readPreviews } from "#lib/readiness/previews.ts";
import { type Pull, readAncestry, readSettledPull } from "#lib/readiness/pull.ts";
import { type FullReview, readReviews, standingReviews } from "#lib/readiness/reviews.ts";
import type { Changes, Step, StepContext } from "../step.ts";
import { mergeWork } from "./merge.ts";

const minute = 60_000;
const maxReruns = 2;

/** How long until the pull request should be read again. Webhooks bring changes, so an idle one is left alone. */
export function readDueInMs({ row }: StepContext, run: Run): number | undefined {
  const { pull, head, goal } = run;
  if (!pull) return;
  const { read } = row.work;
  if (!read || read.cue !== cueOf(row, run)) return 0;
  const isMergeUnknown = pull.unknownSince !== undefined && !pull.reading?.overdue.merge;
  const isWaiting =
    !head || isMergeUnknown || (goal === "fix" && readinessOf(head, pull).state === "waiting");
  const since = pull.unknownSince ?? head?.since;
  const age = since ? read.at - Date.parse(since) : 0;
  const pause = isWaiting ? Math.min(Math.max(age / 2, minute / 4), 10 * minute) : 24 * 60 * minute;
  return Math.max(0, read.at + pause - Date.now());
}

/** A change in any of these calls for a reading. An approval can follow a time in which nobody was looking. */
const cueOf = ({ pokes }: StepContext["row"], { head, approvals }: Run) =>
  `${pokes} ${head?.commit} ${approvals.at(-1)?.id}`;

/** If it keeps failing a maintainer is told, and it is tried again all the same. */
export const read = (run: Run, facts: PullFacts, handOff: HandOff | undefined): Step => ({
  limit: handOff
    ? undefined
    : {
        tries: 8,
        giveUp: (error) => ({ type: "handed-off", cause: "unreadable", detail: messageOf(error) }),
      },
  async run(context) {
    const { forge, row } = context;
    const pull = await readSettledPull(forge, facts.number);
    const work = { ...row.work, read: { cue: cueOf(row, run), at: Date.now() } };
    const { events = [], also } = await changesFrom(context, run, facts, pull);
    const mended = handOff?.cause === "unreadable" ? [{ type: "mended" } as const] : [];
    await context.commit({ work, events: [...mended, ...events], also });
  },
});

async function changesFrom(context: StepContext, run: Run, facts: PullFacts, pull: Pull): Promise<Changes> {
  if (!pull.isOpen) return { events: [{ type: "pull-closed", merged: pull.isMerged }] };
  if (pull.head === run.head?.commit) {
    return { events: run.goal === "fix" ? await readHead(context, run.head, facts, pull) : [] };
  }
  // A pull request trails its branch by a moment, and would make Docket's own push look undone.
  if (!pull.isFork && (await context.forge.head(pull.branch)) !== pull.head) return {};

  const { head: commit, branch, target, isFork } = pull;
  const ancestry = await readAncestry(context.forge, pull);
  const { chain, conflicts, also } = await mergeWork(context, run, commit, true);
  return {
    events: [{ type: "head-moved", commit, branch, target, isFork, ...ancestry, chain, conflicts }],
    also,
  };
}

async function readHead(context: StepContext, head: Head, facts: PullFacts, pull: Pull): Promise<NewEvent[]> {
  const { forge, settings } = context;
  const { commit } = head;
  const [checks, reviews] = await Promise.all([
    readChecks(forge, pull),
    readReviews(forge, pull.number, settings.review.bot),
  ]);
  const minutesSince = (time: string) => (Date.now() - Date.parse(time)) / minute;
  const minutes = minutesSince(head.since);
  const unknownFor = pull.mergeable === null && facts.unknownSince ? minutesSince(facts.unknownSince) : -1;
  const reading: Reading = {
    head: commit,
    isDraft: pull.isDraft,
    mergeable: pull.mergeable,
    required: checks.required,
    others: checks.others,
    reviews: standingReviews(reviews),
    reviewer: settings.review.bot ?? null,
    previews: await readPreviews(forge, pull, checks.results, settings),
    overdue: {
      checks: minutes >= settings.checksDeadlineMinutes,
      review: minutes >= settings.review.deadlineMinutes,
      merge: unknownFor >= settings.checksDeadlineMinutes,
    },
  };
  const isNews = !isDeepStrictEqual(JSON.parse(JSON.stringify(reading)), facts.reading);
  return [
    ...(isNews ? [{ type: "read" as const, reading }] : []),
    ...reviews.flatMap(reviewEvent),
    ...(await failureEvents(context, commit, facts, checks.failed)),
    ...(pull.mergeable === false ? [{ key: `conflict:${commit}`, type: "conflicted" as const, commit }] : []),
  ];
}

function reviewEvent({ id, by, role, state, body, findings }: FullReview): NewEvent[] {
  if (state === "failed" || state === "dismissed" || (!body.trim() && findings.length === 0)) return [];
  // A request with no inline comments is one finding, which a plain reply answers.
  const whole = state === "changes-requested" && findings.length === 0 ? [{ body }] : [];
  return [
    { key: `review:${id}`, type: "reviewed", by, role, state, body, findings: [...findings, ...whole] },
  ];
}

async function failureEvents(context: StepContext, commit: string, facts: PullFacts, failed: Result[]) {
  const log = failed.length ? await readLog(context.docket.db, context.row.id) : [];
  const handled = log.flatMap((event) =>
    event.type === "check-failed" || event.type === "rerun" ? event.checkIds : [],
  );
  const events: NewEvent[] = [];
  const reruns = new Map<number, { runId: number; attempt: number; checkIds: string[] }>();

  // One broken commit can fail a whole matrix, and a few logs tell the story.
  for (const check of failed.filter(({ id }) => !handled.includes(id)).slice(0, 20)) {
    const diagnosis = await diagnose(context.forge, check);
    if (diagnosis.cause === "change") {
      const logTail = events.length < 3 ? diagnosis.logTail : "";
      events.push({ type: "check-failed", commit, checkIds: [check.id], name: check.name, logTail });
    } else if (diagnosis.cause === "infrastructure" && diagnosis.isFinished) {
      const { runId, attempt } = diagnosis;
      reruns.set(runId, { runId, attempt, checkIds: [...(reruns.get(runId)?.checkIds ?? []), check.id] });
    }
  }
  const allowed = [...reruns.values()].slice(0, Math.max(0, maxReruns - facts.reruns.length));
  return [...events, ...allowed.map((rerun): NewEvent => ({ type: "rerun", commit, ...rerun }))];
}
