import { stateOf } from "#demo/github/records.ts";
import type { Authored, Issue, IssueEvent, Label, Repo } from "#demo/github/state.ts";
import { apiUrl, appJson, htmlUrl, identity, userJson } from "./repos.ts";

export const issueUrl = (issue: Issue) =>
  `${htmlUrl(issue.repo)}/${issue.pull ? "pull" : "issues"}/${issue.number}`;

export function labelJson(repo: Repo, label: Label) {
  const url = `${apiUrl(repo)}/labels/${encodeURIComponent(label.name)}`;
  return { ...label, ...identity("LA", label.id), url, default: false };
}

export function authoredJson(repo: Repo, kind: string, text: Authored) {
  return {
    ...identity(kind, text.id),
    user: userJson(repo.site, text.author),
    body: text.body,
    // An organization's members are private by default, and then show as NONE whatever their role.
    author_association: text.author === repo.owner ? "OWNER" : "NONE",
    created_at: text.createdAt,
    updated_at: text.updatedAt,
  };
}

/** What an issue and a pull request have in common. */
export function threadJson(issue: Issue) {
  const { repo } = issue;
  const assignees = issue.assignees.map((each) => userJson(repo.site, each));
  return {
    ...authoredJson(repo, "I", issue),
    number: issue.number,
    title: issue.title,
    body: issue.body || null,
    state: stateOf(issue),
    locked: false,
    labels: issue.labels.map((label) => labelJson(repo, label)),
    assignee: assignees[0] ?? null,
    assignees,
    milestone: null,
    comments: issue.comments.length,
    closed_at: issue.closedAt,
    html_url: issueUrl(issue),
  };
}

export function issueJson(issue: Issue) {
  const { repo, pull } = issue;
  return {
    ...threadJson(issue),
    state_reason: issue.stateReason,
    url: `${apiUrl(repo)}/issues/${issue.number}`,
    repository_url: apiUrl(repo),
    performed_via_github_app: appJson(repo.site, issue.author),
    draft: pull?.draft,
    pull_request: pull && {
      url: `${apiUrl(repo)}/pulls/${issue.number}`,
      html_url: issueUrl(issue),
      merged_at: pull.merged ? issue.closedAt : null,
    },
  };
}

export function commentJson(issue: Issue, comment: Authored) {
  const { repo } = issue;
  return {
    ...authoredJson(repo, "IC", comment),
    url: `${apiUrl(repo)}/issues/comments/${comment.id}`,
    html_url: `${issueUrl(issue)}#issuecomment-${comment.id}`,
    issue_url: `${apiUrl(repo)}/issues/${issue.number}`,
    performed_via_github_app: appJson(repo.site, comment.author),
  };
}

export function issueEventJson({ site }: Repo, { id, event, actor, createdAt, detail }: IssueEvent) {
  return {
    ...identity("E", id),
    event,
    actor: userJson(site, actor),
    commit_id: null,
    created_at: createdAt,
    performed_via_github_app: appJson(site, actor),
    ...detail,
  };
}
