/** Whether a pull request needs only a merge. It informs people, and never blocks the author. */
import type { Head, PullFacts } from "./pull.ts";
import type { Reading } from "./reading.ts";

type Standing = "met" | "waiting" | "blocked";

/** `words` are fixed. `names` are checks and people, as GitHub names them. */
export type Condition = { state: Standing; words: string; names: string[] };

export type Readiness = { state: Standing; conditions: Condition[] };

const condition =
  (state: Standing) =>
  (words: string, names: string[] = []): Condition => ({ state, words, names });
const [met, waiting, blocked] = [condition("met"), condition("waiting"), condition("blocked")];

export function readinessOf(head: Head | undefined, { reading, reruns }: PullFacts): Readiness {
  const conditions =
    head && reading?.head === head.commit
      ? [
          proof(head),
          checks(
            reading,
            reruns.flatMap(({ checkIds }) => checkIds),
          ),
          changeRequests(reading),
          ...(reading.reviewer ? [botReview(reading, reading.reviewer)] : []),
          merge(reading),
        ]
      : [waiting("The newest commit has not been read yet")];
  const has = (state: Standing) => conditions.some((each) => each.state === state);
  return { state: has("blocked") ? "blocked" : has("waiting") ? "waiting" : "met", conditions };
}

function proof({ proof, waivedBy }: Head): Condition {
  if (proof?.verdict === "proven") return met("This commit is proven");
  if (waivedBy) return met("This commit is unproven, and the proof was waived", [waivedBy]);
  return proof
    ? blocked(`This commit is not proven: the verdict is ${proof.verdict}`)
    : waiting("This commit is being proven");
}

function checks({ required, others, overdue }: Reading, runningAgain: string[]): Condition {
  if (required.length === 0) {
    const names = others.shown.map(({ name, state }) => `${name}: ${state}`);
    const ran = `${others.passed} passed, ${others.failed} failed and ${others.pending} are running`;
    return met(`No checks are required, and ${names.length ? ran : "none ran"}`, names);
  }
  const open = required.filter(({ state }) => state !== "passed");
  const failed = open.filter(({ state, id = "" }) => state === "failed" && !runningAgain.includes(id));
  const names = (failed.length ? failed : open).map(({ name }) => name);
  if (failed.length) return blocked("Required checks failed", names);
  if (open.length === 0) return met("All required checks passed");
  return overdue.checks
    ? blocked("Required checks did not report in time", names)
    : waiting("Required checks have yet to report", names);
}

/** A maintainer's request stands until they lift it. The bot's counts for the head that it read. */
function changeRequests(reading: Reading): Condition {
  const requests = reading.reviews.filter(
    ({ state, role, commit }) =>
      state === "changes-requested" &&
      (role === "maintainer" || (commit === reading.head && !isApproved(reading))),
  );
  return requests.length
    ? blocked(
        "Changes are requested",
        requests.map(({ by }) => by),
      )
    : met("No changes are requested");
}

function botReview(reading: Reading, bot: string): Condition {
  const { reviews, head, overdue } = reading;
  const review = reviews.find(({ role, commit }) => role === "reviewer" && commit === head);
  if (review && review.state !== "failed") return met("The review bot has read this commit", [bot]);
  if (isApproved(reading)) return met("A maintainer's approval stands in for the review bot", [bot]);
  return overdue.review
    ? met("The review bot did not answer in time", [bot])
    : waiting("The review bot has yet to read this commit", [bot]);
}

const isApproved = ({ reviews, head }: Reading) =>
  reviews.some(({ role, state, commit }) => role === "maintainer" && state === "approved" && commit === head);

function merge({ mergeable, isDraft, overdue }: Reading): Condition {
  if (mergeable === false) return blocked("It conflicts with the target branch");
  if (isDraft) return blocked("It is a draft");
  if (mergeable) return met("It merges cleanly");
  return (overdue.merge ? blocked : waiting)("GitHub has yet to say whether it merges");
}
