import { isPull, nextId, timestamp } from "#demo/github/records.ts";
import { issueJson } from "#demo/github/shapes/issues.ts";
import { pullJson } from "#demo/github/shapes/pulls.ts";
import { EVENT_PERMISSIONS, identity, repoJson, userJson } from "#demo/github/shapes/repos.ts";
import type { Account, Issue, IssueEvent, Repo } from "#demo/github/state.ts";

type Payload = { action?: string } & Record<string, unknown>;

/** Sends a repository's webhook, if the App is installed there and may read such events. */
export function announce(
  repo: Repo,
  event: keyof typeof EVENT_PERMISSIONS,
  sender: Account,
  payload: Payload,
) {
  const { site, installation, owner } = repo;
  if (!installation || !site.app.permissions[EVENT_PERMISSIONS[event]]) return;
  site.webhooks.publish({
    event,
    action: payload.action ?? null,
    installationId: installation.id,
    repositoryId: repo.id,
    body: JSON.stringify({
      ...payload,
      repository: repoJson(repo),
      organization: owner.type === "Organization" ? userJson(site, owner) : undefined,
      sender: userJson(site, sender),
      installation: identity("II", installation.id),
    }),
  });
}

/** The same change is an `issues` event on an issue and a `pull_request` event on a pull request. */
export function announceChange(issue: Issue, by: Account, action: string, detail: Payload = {}) {
  issue.updatedAt = timestamp();
  if (!isPull(issue))
    return announce(issue.repo, "issues", by, { action, issue: issueJson(issue), ...detail });
  announce(issue.repo, "pull_request", by, {
    action,
    number: issue.number,
    pull_request: pullJson(issue),
    ...detail,
  });
}

export function recordEvent(issue: Issue, actor: Account, event: string, detail: IssueEvent["detail"] = {}) {
  issue.events.push({ id: nextId(), event, actor, createdAt: timestamp(), detail });
}
