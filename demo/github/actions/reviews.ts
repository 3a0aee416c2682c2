import { authored } from "#demo/github/records.ts";
import { checkBody, found, invalid, Refusal } from "#demo/github/refusal.ts";
import { briefPullJson, reviewCommentJson, reviewJson } from "#demo/github/shapes/pulls.ts";
import { userJson } from "#demo/github/shapes/repos.ts";
import type { Account, Pull, Review, ReviewComment } from "#demo/github/state.ts";
import { announce, announceChange, recordEvent } from "./announce.ts";

export interface ReviewDraft {
  state: Exclude<Review["state"], "DISMISSED">;
  body?: string;
  /** The commit that was reviewed; the head by default. */
  commit?: string;
  comments?: Pick<ReviewComment, "path" | "line" | "body" | "inReplyTo">[];
}

function announceReview(issue: Pull, by: Account, action: string, review: Review) {
  const shown = {
    ...reviewJson(issue, review),
    state: review.state.toLowerCase(),
    body: review.body || null,
  };
  announce(issue.repo, "pull_request_review", by, {
    action,
    review: shown,
    pull_request: briefPullJson(issue),
  });
}

export function submitReview(
  issue: Pull,
  by: Account,
  { state, body = "", commit, comments = [] }: ReviewDraft,
) {
  const { pull } = issue;
  if (state !== "COMMENTED" && by === issue.author) {
    throw invalid("PullRequestReview", {
      message: "Can not approve or request changes on your own pull request",
    });
  }
  if (state !== "APPROVED" && !body.trim() && comments.length === 0) {
    throw invalid("PullRequestReview", { message: "Body cannot be blank" });
  }
  for (const text of [body, ...comments.map((comment) => comment.body)]) checkBody("PullRequestReview", text);
  const review: Review = { ...authored(by, body), state, commit: commit ?? pull.head.sha };
  const inline = comments.map((comment) => ({ ...comment, ...authored(by, comment.body), review }));
  pull.reviews.push(review);
  pull.reviewComments.push(...inline);
  pull.reviewers = pull.reviewers.filter((each) => each !== by);
  issue.updatedAt = review.createdAt;
  announceReview(issue, by, "submitted", review);
  for (const comment of inline) {
    const payload = { comment: reviewCommentJson(issue, comment), pull_request: briefPullJson(issue) };
    announce(issue.repo, "pull_request_review_comment", by, { action: "created", ...payload });
  }
  return { review, inline };
}

/** GitHub wraps each reply in an empty review of its own. */
export function replyInThread(issue: Pull, by: Account, commentId: number, body: string): ReviewComment {
  const { path, line, inReplyTo } = found(
    issue.pull.reviewComments.find(({ id }) => id === commentId),
    "Parent comment not found",
  );
  if (inReplyTo) throw invalid("PullRequestReviewComment", { code: "invalid", field: "in_reply_to" });
  const comments = [{ path, line, body, inReplyTo: commentId }];
  return found(submitReview(issue, by, { state: "COMMENTED", comments }).inline[0]);
}

export function dismissReview(issue: Pull, by: Account, reviewId: number) {
  const review = found(issue.pull.reviews.find(({ id }) => id === reviewId));
  if (review.state === "COMMENTED") throw new Refusal(422, "Can not dismiss a commented pull request review");
  review.state = "DISMISSED";
  recordEvent(issue, by, "review_dismissed");
  announceReview(issue, by, "dismissed", review);
}

export function requestReview(issue: Pull, by: Account, who: Account) {
  if (who === issue.author) throw new Refusal(422, "Review cannot be requested from pull request author.");
  if (who.type !== "Bot" && !issue.repo.roles.has(who.login)) {
    throw new Refusal(422, "Reviews may only be requested from collaborators.");
  }
  if (issue.pull.reviewers.includes(who)) return;
  issue.pull.reviewers.push(who);
  const detail = { requested_reviewer: userJson(issue.repo.site, who) };
  recordEvent(issue, by, "review_requested", detail);
  announceChange(issue, by, "review_requested", detail);
}
