/** The part of the fold that follows a pull request. */
import type { Proof } from "#lib/proof/types.ts";
import type { Finding, Logged, PullRef } from "./events.ts";
import { readinessOf } from "./readiness.ts";
import type { Reading } from "./reading.ts";
import { call, type Run } from "./run.ts";

/** The branch's newest commit. Evidence lives here, so a push voids all of it. */
export type Head = {
  commit: string;
  tree: string;
  branch: string;
  mergeBase: string;
  /** Whether Docket pushed it. */
  isOwn: boolean;
  isFork: boolean;
  /** When Docket first knew of it, which starts the deadlines. */
  since: string;
  proof?: Proof;
  waivedBy?: string;
};

export type PullFacts = PullRef & {
  /** Whether this run opened it. */
  isOwn: boolean;
  reading?: Reading;
  /** Since when GitHub has not known whether it merges. No webhook says when it does. */
  unknownSince?: string;
  /** The candidate that its description was first written for. */
  openedWith?: number;
  oldHeads: string[];
  /** Review comments that the author has not answered. */
  findings: (Finding & { by: string })[];
  /** The first comments of the review threads that the author may reply in. */
  threads: number[];
  /** The workflow runs of this head that Docket started again. */
  reruns: { runId: number; attempt: number; checkIds: string[] }[];
  /** Set once the reporter is asked to try it. Each answer is kept with the head at that time. */
  trial?: { answers: { commentId: number; commit: string }[]; confirmed?: string };
};

export const newPull = ({ number, url }: PullRef, isOwn: boolean): PullFacts => ({
  number,
  url,
  isOwn,
  oldHeads: [],
  findings: [],
  threads: [],
  reruns: [],
});

export function moveHead(run: Run, head: Head): void {
  if (run.pull) {
    if (run.head) run.pull.oldHeads.push(run.head.commit);
    run.pull.reruns = [];
  }
  run.head = head;
}

export function applyToPull(run: Run, pull: PullFacts, event: Logged): void {
  const head = "commit" in event && event.commit === run.head?.commit ? run.head : undefined;
  switch (event.type) {
    case "approved":
      // Asking again is how a proof is repeated, with mended settings or another variable.
      if (
        event.comment &&
        run.head &&
        (run.goal === "prove" || (!run.head.isOwn && run.head.proof?.verdict !== "proven"))
      )
        run.head.proof = undefined;
      break;
    case "head-moved": {
      const { commit, tree, branch, isFork, target, mergeBase, chain } = event;
      // Whoever pushed has merged or rebased, which overtakes the author's merge.
      if (mergeBase !== run.head?.mergeBase) run.mergeParent = undefined;
      moveHead(run, { commit, tree, branch, mergeBase, isFork, isOwn: false, since: event.loggedAt });
      run.origin = { id: chain, commit };
      run.base = { branch: target, commit: run.mergeParent ?? mergeBase };
      if (run.candidate && run.candidate.stage !== "pushed") run.candidate.stage = "returned";
      break;
    }
    case "merged-in":
      run.origin = { id: event.chain, commit: event.target.commit };
      run.base = event.target;
      run.mergeParent = event.target.commit;
      break;
    case "head-proved":
      if (head) head.proof = event.proof;
      if (head) run.calledAt = event.id;
      break;
    case "waived":
      if (head) head.waivedBy = event.by;
      break;
    case "read":
      pull.reading = event.reading;
      pull.unknownSince =
        event.reading.mergeable === null ? (pull.unknownSince ?? event.loggedAt) : undefined;
      break;
    case "reviewed":
      pull.threads.push(...event.findings.flatMap(({ thread }) => thread ?? []));
      pull.findings = [
        ...pull.findings.filter(
          ({ thread }) => !thread || !event.findings.some((each) => each.thread === thread),
        ),
        ...event.findings.map((finding) => ({ ...finding, by: event.by })),
      ];
      run.repliesLeft += event.findings.length + 1;
      run.lastSpokenOn = pull.number;
      call(run, event, event.role === "maintainer");
      break;
    case "replied":
      pull.findings = pull.findings.filter(({ thread }) => thread !== event.thread);
      break;
    case "pushed":
      if (pull.findings.length) run.calledAt = event.id;
      break;
    case "rerun":
      if (head) pull.reruns.push(event);
      break;
    case "check-failed":
    case "conflicted":
      if (head) call(run, event, false);
      break;
    case "commented":
      if (event.by === run.report.author && event.commentId && run.head) {
        pull.trial?.answers.push({ commentId: event.commentId, commit: run.head.commit });
      }
      break;
    case "confirmed":
      if (pull.trial)
        pull.trial.confirmed = pull.trial.answers.find(
          ({ commentId }) => commentId === event.commentId,
        )?.commit;
      break;
  }
  if (
    pull.isOwn &&
    !pull.trial &&
    (currentPreviews(run).length > 0 || readinessOf(run.head, pull).state === "met")
  ) {
    pull.trial = { answers: [] };
  }
}

export function currentPreviews({ pull, head }: Run): Reading["previews"] {
  return pull?.reading && pull.reading.head === head?.commit ? pull.reading.previews : [];
}
