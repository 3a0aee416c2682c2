import { type Context, Hono } from "hono";
import { z } from "zod";
import { editIssue, setState } from "#demo/github/actions/issues.ts";
import {
  commitsOf,
  computeMergeability,
  headLabel,
  mergeBaseOf,
  openPull,
} from "#demo/github/actions/pulls.ts";
import { replyInThread, requestReview } from "#demo/github/actions/reviews.ts";
import { changedFiles } from "#demo/github/history.ts";
import { pullsOf } from "#demo/github/records.ts";
import { found } from "#demo/github/refusal.ts";
import { commitJson } from "#demo/github/shapes/commits.ts";
import { briefPullJson, pullJson, reviewCommentJson, reviewJson } from "#demo/github/shapes/pulls.ts";
import { userJson } from "#demo/github/shapes/repos.ts";
import type { Pull } from "#demo/github/state.ts";
import { requireRead, writer } from "./access.ts";
import { input, page, type RepoEnv, updatedSince } from "./http.ts";
import { commentDraft, issueEdit, listed } from "./issues.ts";
import { commitOf } from "./repos.ts";

export const pulls = new Hono<RepoEnv>();

const PULL = "/pulls/:number{[0-9]+}";

function readable(c: Context<RepoEnv>): Pull[] {
  requireRead(c.var, "pull_requests");
  return pullsOf(c.var.repo);
}

const numbered = (c: Context<RepoEnv>) =>
  found(readable(c).find(({ number }) => number === Number(c.req.param("number"))));

const filesOf = (issue: Pull) => changedFiles(issue.repo.git, mergeBaseOf(issue), issue.pull.head.sha);

function fullJson(issue: Pull) {
  const files = filesOf(issue);
  const total = (kind: "additions" | "deletions") => files.reduce((sum, file) => sum + file[kind], 0);
  const size = { changed_files: files.length, additions: total("additions"), deletions: total("deletions") };
  return { ...pullJson(issue), ...size, commits: commitsOf(issue).length };
}

pulls.get("/pulls", (c) => {
  const { head, base } = c.req.query();
  const matching = readable(c)
    // A `head` without its owner is ignored, and every pull request comes back.
    .filter((issue) => !head?.includes(":") || headLabel(issue) === head)
    .filter((issue) => !base || issue.pull.base.ref === base);
  return c.json(listed(c, matching).map(briefPullJson));
});

const pullDraft = z.object({
  title: z.string(),
  body: z.string().nullish(),
  head: z.string(),
  base: z.string(),
  draft: z.boolean().optional(),
});

pulls.post("/pulls", async (c) => {
  const by = writer(c.var, "pull_requests", "read");
  return c.json(fullJson(openPull(c.var.repo, by, await input(c, pullDraft))), 201);
});

pulls.get(PULL, (c) => {
  const issue = numbered(c);
  const answer = fullJson(issue);
  // Asking is what starts the work, so the first answer after a push is null.
  computeMergeability(issue);
  return c.json(answer);
});

pulls.patch(PULL, async (c) => {
  const by = writer(c.var, "pull_requests");
  const issue = numbered(c);
  const edit = await input(c, issueEdit);
  editIssue(issue, by, edit);
  if (edit.state) setState(issue, by, edit.state);
  return c.json(fullJson(issue));
});

pulls.get(`${PULL}/files`, (c) => c.json(page(c, filesOf(numbered(c)).slice(0, 3000))));

pulls.get(`${PULL}/commits`, (c) =>
  c.json(page(c, commitsOf(numbered(c)).slice(0, 250)).map((commit) => commitJson(c.var.repo, commit))),
);

pulls.get("/commits/:ref{.+}/pulls", (c) => {
  const sha = commitOf(c.var.repo, c.req.param("ref"));
  const holding = readable(c)
    .filter((issue) => issue.pull.merged || !issue.closedAt)
    .filter(
      (issue) => issue.pull.merged?.commit === sha || commitsOf(issue).some((commit) => commit.sha === sha),
    );
  return c.json(page(c, holding).map(briefPullJson));
});

pulls.get(`${PULL}/reviews`, (c) => {
  const issue = numbered(c);
  return c.json(page(c, issue.pull.reviews).map((review) => reviewJson(issue, review)));
});

pulls.get(`${PULL}/reviews/:review`, (c) => {
  const issue = numbered(c);
  return c.json(
    reviewJson(issue, found(issue.pull.reviews.find(({ id }) => id === Number(c.req.param("review"))))),
  );
});

pulls.on("GET", [`${PULL}/comments`, `${PULL}/reviews/:review/comments`], (c) => {
  const issue = numbered(c);
  const id = c.req.param("review");
  const comments = issue.pull.reviewComments.filter(({ review }) => !id || review.id === Number(id));
  return c.json(page(c, updatedSince(c, comments)).map((comment) => reviewCommentJson(issue, comment)));
});

pulls.post(`${PULL}/comments/:comment/replies`, async (c) => {
  const by = writer(c.var, "pull_requests", "read");
  const issue = numbered(c);
  const { body } = await input(c, commentDraft);
  return c.json(
    reviewCommentJson(issue, replyInThread(issue, by, Number(c.req.param("comment")), body)),
    201,
  );
});

pulls.get(`${PULL}/requested_reviewers`, (c) =>
  c.json({ users: numbered(c).pull.reviewers.map((each) => userJson(c.var.site, each)), teams: [] }),
);

pulls.post(`${PULL}/requested_reviewers`, async (c) => {
  const by = writer(c.var, "pull_requests", "triage");
  const issue = numbered(c);
  for (const login of (await input(c, z.object({ reviewers: z.array(z.string()) }))).reviewers) {
    const who = found(
      c.var.site.accounts.get(login.toLowerCase()),
      "Reviews may only be requested from collaborators.",
      422,
    );
    requestReview(issue, by, who);
  }
  return c.json(briefPullJson(issue), 201);
});
