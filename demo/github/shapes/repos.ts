import { fullName, issuesOf } from "#demo/github/records.ts";
import { appIdOf } from "#demo/github/site.ts";
import type { Account, Installation, Repo, Site } from "#demo/github/state.ts";

/** Each event that the App subscribes to, and the permission without which it is not sent. */
export const EVENT_PERMISSIONS = {
  issues: "issues",
  issue_comment: "issues",
  label: "metadata",
  repository: "metadata",
  push: "contents",
  pull_request: "pull_requests",
  pull_request_review: "pull_requests",
  pull_request_review_comment: "pull_requests",
  check_run: "checks",
  status: "statuses",
  workflow_run: "actions",
  deployment_status: "deployments",
} as const;

export const identity = (kind: string, id: number) => ({ id, node_id: `${kind}_${id.toString(36)}` });
export const htmlUrl = (repo: Repo) => `${repo.site.url}/${fullName(repo)}`;
export const apiUrl = (repo: Repo) => `${repo.site.url}/api/v3/repos/${fullName(repo)}`;
export const emailOf = ({ id, login }: Account) => `${id}+${login}@users.noreply.github.example`;

export function userJson(site: Site, { id, login, type }: Account) {
  return {
    ...identity("U", id),
    login,
    type,
    site_admin: false,
    avatar_url: `${site.url}/avatar.svg`,
    url: `${site.url}/api/v3/users/${encodeURIComponent(login)}`,
    html_url: site.url,
  };
}

/** The App behind a bot's account, or null for a person. */
export function appJson(site: Site, bot: Account) {
  if (bot.type !== "Bot") return null;
  const slug = bot.login.replace("[bot]", "");
  const { owner, permissions, clientId } = site.app;
  const own = {
    client_id: clientId,
    owner: userJson(site, owner),
    permissions,
    events: Object.keys(EVENT_PERMISSIONS),
  };
  return {
    ...identity("A", appIdOf(bot)),
    slug,
    name: slug,
    html_url: site.url,
    ...(bot === site.app.bot && own),
  };
}

export function installationJson(site: Site, { id, account }: Installation) {
  return {
    id,
    account: userJson(site, account),
    app_id: site.app.id,
    app_slug: site.app.slug,
    target_id: account.id,
    target_type: account.type,
    repository_selection: "selected",
    permissions: site.app.permissions,
    events: Object.keys(EVENT_PERMISSIONS),
    html_url: site.url,
    suspended_at: null,
  };
}

export function briefRepoJson(repo: Repo) {
  return { ...identity("R", repo.id), name: repo.name, full_name: fullName(repo), private: repo.private };
}

export function repoJson(repo: Repo) {
  return {
    ...briefRepoJson(repo),
    owner: userJson(repo.site, repo.owner),
    description: null,
    visibility: repo.private ? "private" : "public",
    fork: repo.parent !== undefined,
    archived: false,
    disabled: false,
    has_issues: true,
    open_issues_count: issuesOf(repo).filter((issue) => !issue.closedAt).length,
    default_branch: repo.defaultBranch,
    url: apiUrl(repo),
    html_url: htmlUrl(repo),
    clone_url: `${htmlUrl(repo)}.git`,
    created_at: repo.createdAt,
  };
}
