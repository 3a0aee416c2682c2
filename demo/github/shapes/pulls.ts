import type { Pull, Repo, Review, ReviewComment } from "#demo/github/state.ts";
import { authoredJson, issueUrl, threadJson } from "./issues.ts";
import { apiUrl, identity, repoJson, userJson } from "./repos.ts";

const pullUrl = (issue: Pull) => `${apiUrl(issue.repo)}/pulls/${issue.number}`;

function sideJson(repo: Repo, { ref, sha }: { ref: string; sha: string }) {
  return {
    label: `${repo.owner.login}:${ref}`,
    ref,
    sha,
    user: userJson(repo.site, repo.owner),
    repo: repoJson(repo),
  };
}

/** As lists and review events show it: without `merged` and `mergeable`. */
export function briefPullJson(issue: Pull) {
  const { repo, pull } = issue;
  return {
    ...threadJson(issue),
    ...identity("PR", pull.id),
    url: pullUrl(issue),
    issue_url: `${apiUrl(repo)}/issues/${issue.number}`,
    draft: pull.draft,
    head: sideJson(pull.head.repo, pull.head),
    base: sideJson(repo, pull.base),
    requested_reviewers: pull.reviewers.map((each) => userJson(repo.site, each)),
    requested_teams: [],
    merged_at: pull.merged ? issue.closedAt : null,
    merge_commit_sha: pull.merged?.commit ?? pull.testMerge?.commit ?? null,
  };
}

export function pullJson(issue: Pull) {
  const { merged, testMerge, reviewComments } = issue.pull;
  const mergeable = testMerge && !merged ? testMerge.commit !== null : null;
  return {
    ...briefPullJson(issue),
    merged: merged !== undefined,
    merged_by: merged ? userJson(issue.repo.site, merged.by) : null,
    mergeable,
    mergeable_state: mergeable === null ? "unknown" : mergeable ? "clean" : "dirty",
    maintainer_can_modify: false,
    review_comments: reviewComments.length,
  };
}

export function reviewJson(issue: Pull, review: Review) {
  const { created_at, updated_at: _, ...text } = authoredJson(issue.repo, "PRR", review);
  return {
    ...text,
    state: review.state,
    commit_id: review.commit,
    submitted_at: created_at,
    html_url: `${issueUrl(issue)}#pullrequestreview-${review.id}`,
    pull_request_url: pullUrl(issue),
  };
}

export function reviewCommentJson(issue: Pull, comment: ReviewComment) {
  return {
    ...authoredJson(issue.repo, "PRRC", comment),
    pull_request_review_id: comment.review.id,
    in_reply_to_id: comment.inReplyTo,
    path: comment.path,
    line: comment.line,
    original_line: comment.line,
    side: "RIGHT",
    commit_id: comment.review.commit,
    original_commit_id: comment.review.commit,
    html_url: `${issueUrl(issue)}#discussion_r${comment.id}`,
    pull_request_url: pullUrl(issue),
  };
}
