import { mergePull } from "#demo/github/actions/pulls.ts";
import {
  dismissReview,
  type ReviewDraft,
  replyInThread,
  requestReview,
  submitReview,
} from "#demo/github/actions/reviews.ts";
import { account } from "#demo/github/records.ts";
import type { Pull } from "#demo/github/state.ts";
import type { By } from "./actor.ts";
import { IssueHandle, textView } from "./issue.ts";

export class PullHandle extends IssueHandle<Pull> {
  get branch() {
    return this.issue.pull.head.ref;
  }
  get base() {
    return this.issue.pull.base.ref;
  }
  get headSha() {
    return this.issue.pull.head.sha;
  }
  get draft() {
    return this.issue.pull.draft;
  }
  get merged() {
    return this.issue.pull.merged !== undefined;
  }
  get requestedReviewers() {
    return this.issue.pull.reviewers.map((each) => each.login);
  }
  get reviews() {
    return this.issue.pull.reviews.map((review) => ({ ...textView(review), state: review.state }));
  }
  get reviewComments() {
    return this.issue.pull.reviewComments.map((each) => ({
      ...textView(each),
      path: each.path,
      line: each.line,
      inReplyTo: each.inReplyTo,
    }));
  }

  review(draft: ReviewDraft & By) {
    return this.act(draft, (by) => {
      const { review, inline } = submitReview(this.issue, by, draft);
      return { ...textView(review), comments: inline.map(textView) };
    });
  }

  reply(commentId: number, body: string, options?: By) {
    return this.act(options, (by) => textView(replyInThread(this.issue, by, commentId, body)));
  }

  dismissReview(reviewId: number, options?: By) {
    return this.act(options, (by) => dismissReview(this.issue, by, reviewId));
  }

  requestReview(login: string, options?: By) {
    return this.act(options, (by) => requestReview(this.issue, by, account(this.issue.repo.site, login)));
  }

  /** Resolves to the new commit on the base branch. */
  merge(options?: By & { method?: "merge" | "squash" }) {
    return this.act(options, (by) => mergePull(this.issue, by, options?.method));
  }
}
