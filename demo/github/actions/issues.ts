import { authored, nextId, stateOf, timestamp } from "#demo/github/records.ts";
import { checkBody, invalid } from "#demo/github/refusal.ts";
import { commentJson, issueJson } from "#demo/github/shapes/issues.ts";
import { repoJson, userJson } from "#demo/github/shapes/repos.ts";
import type { Account, Authored, Issue, PullDetails, Repo } from "#demo/github/state.ts";
import { announce, announceChange, recordEvent } from "./announce.ts";
import { announceLabel, ensureLabel, findLabel } from "./labels.ts";

export interface IssueDraft {
  title: string;
  body?: string | null;
  labels?: string[];
}

function checkText(title: string, body: string) {
  if (!title.trim()) throw invalid("Issue", { code: "missing_field", field: "title" });
  if (title.length > 256)
    throw invalid("Issue", { field: "title", message: "title is too long (maximum is 256 characters)" });
  checkBody("Issue", body);
}

export function openIssue(repo: Repo, by: Account, draft: IssueDraft, pull?: PullDetails): Issue {
  checkText(draft.title, draft.body ?? "");
  const issue: Issue = {
    ...authored(by, draft.body ?? ""),
    repo,
    number: repo.issues.length + 1,
    title: draft.title,
    closedAt: null,
    stateReason: null,
    labels: [...new Set(draft.labels?.map((name) => ensureLabel(repo, by, name)))],
    assignees: [],
    comments: [],
    events: [],
    pull,
  };
  repo.issues.push(issue);
  announceChange(issue, by, "opened");
  for (const label of issue.labels) announceLabel(issue, by, "labeled", label);
  return issue;
}

export function editIssue(issue: Issue, by: Account, edit: { title?: string; body?: string | null }) {
  const title = edit.title ?? issue.title;
  const body = edit.body === undefined ? issue.body : (edit.body ?? "");
  checkText(title, body);
  const changes = {
    title: title === issue.title ? undefined : { from: issue.title },
    body: body === issue.body ? undefined : { from: issue.body },
  };
  if (changes.title) recordEvent(issue, by, "renamed", { rename: { from: issue.title, to: title } });
  Object.assign(issue, { title, body });
  if (changes.title || changes.body) announceChange(issue, by, "edited", { changes });
}

export function setState(issue: Issue, by: Account, state: "open" | "closed", reason?: string | null) {
  if (stateOf(issue) === state) return;
  if (state === "open" && issue.pull?.merged) {
    throw invalid("PullRequest", {
      field: "state",
      message: "state cannot be changed. The pull request is merged.",
    });
  }
  const action = state === "closed" ? "closed" : "reopened";
  issue.closedAt = state === "closed" ? timestamp() : null;
  if (!issue.pull) issue.stateReason = state === "closed" ? (reason ?? "completed") : "reopened";
  recordEvent(issue, by, action);
  announceChange(issue, by, action);
}

export function setAssigned(issue: Issue, by: Account, who: Account, assigned: boolean) {
  if (issue.assignees.includes(who) === assigned) return;
  issue.assignees = assigned ? [...issue.assignees, who] : issue.assignees.filter((each) => each !== who);
  const action = assigned ? "assigned" : "unassigned";
  const assignee = userJson(issue.repo.site, who);
  recordEvent(issue, by, action, { assignee, assigner: userJson(issue.repo.site, by) });
  announceChange(issue, by, action, { assignee });
}

export function transferIssue(issue: Issue, by: Account, repo: Repo): Issue {
  const labels = issue.labels.flatMap((label) => findLabel(repo, label.name) ?? []);
  const moved = { ...issue, id: nextId(), repo, number: repo.issues.length + 1, labels };
  repo.issues.push(moved);
  issue.movedTo = moved;
  recordEvent(moved, by, "transferred");
  announceChange(issue, by, "transferred", {
    changes: { new_issue: issueJson(moved), new_repository: repoJson(repo) },
  });
  announceChange(moved, by, "opened", {
    changes: { old_issue: issueJson(issue), old_repository: repoJson(issue.repo) },
  });
  return moved;
}

function announceComment(issue: Issue, by: Account, action: string, comment: Authored, changes?: object) {
  issue.updatedAt = timestamp();
  const payload = { action, changes, issue: issueJson(issue), comment: commentJson(issue, comment) };
  announce(issue.repo, "issue_comment", by, payload);
}

function checkComment(body: string) {
  if (!body.trim())
    throw invalid("IssueComment", { code: "unprocessable", field: "data", message: "Body cannot be blank" });
  checkBody("IssueComment", body);
}

export function addComment(issue: Issue, by: Account, body: string): Authored {
  checkComment(body);
  const comment = authored(by, body);
  issue.comments.push(comment);
  announceComment(issue, by, "created", comment);
  return comment;
}

export function editComment(issue: Issue, by: Account, comment: Authored, body: string) {
  checkComment(body);
  const changes = { body: { from: comment.body } };
  Object.assign(comment, { body, updatedAt: timestamp() });
  announceComment(issue, by, "edited", comment, changes);
}

export function deleteComment(issue: Issue, by: Account, comment: Authored) {
  issue.comments = issue.comments.filter((each) => each !== comment);
  announceComment(issue, by, "deleted", comment);
}
