import { mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { Git } from "#demo/github/git.ts";
import { findRepo, fullName, nextId, timestamp } from "#demo/github/records.ts";
import { invalid } from "#demo/github/refusal.ts";
import { briefRepoJson, installationJson, userJson } from "#demo/github/shapes/repos.ts";
import type { Account, Installation, Repo, Site } from "#demo/github/state.ts";
import { announce } from "./announce.ts";

type RepoDraft = Pick<Repo, "owner" | "name" | "private" | "defaultBranch" | "roles" | "labels" | "parent">;

function checkName(site: Site, owner: Account, name: string) {
  if (!/^[\w.-]+$/.test(name)) throw invalid("Repository", { code: "invalid", field: "name" });
  if (findRepo(site, `${owner.login}/${name}`)) {
    throw invalid("Repository", { field: "name", message: "name already exists on this account" });
  }
}

export function createRepo(site: Site, draft: RepoDraft): Repo {
  checkName(site, draft.owner, draft.name);
  mkdirSync(site.directory, { recursive: true });
  const repo: Repo = {
    ...draft,
    site,
    id: nextId(),
    formerNames: [],
    git: new Git(mkdtempSync(join(site.directory, `${draft.name}-`)), draft.defaultBranch),
    issues: [],
    verified: new Set(),
    protection: new Map(),
    rulesets: [],
    checkRuns: [],
    statuses: [],
    workflowRuns: [],
    deployments: [],
    createdAt: timestamp(),
  };
  site.repos.push(repo);
  return repo;
}

export function forkRepo(parent: Repo, owner: Account): Repo {
  const { site, name, defaultBranch } = parent;
  const fork = createRepo(site, {
    owner,
    name,
    defaultBranch,
    parent,
    private: parent.private,
    roles: new Map(),
    labels: [],
  });
  fork.git.run(["fetch", parent.git.directory, "refs/heads/*:refs/heads/*"]);
  return fork;
}

export function renameRepo(repo: Repo, by: Account, name: string) {
  checkName(repo.site, repo.owner, name);
  const changes = { repository: { name: { from: repo.name } } };
  repo.formerNames.push(fullName(repo));
  repo.name = name;
  announce(repo, "repository", by, { action: "renamed", changes });
}

export function setPrivate(repo: Repo, by: Account, hidden: boolean) {
  if (repo.private === hidden) return;
  repo.private = hidden;
  announce(repo, "repository", by, { action: hidden ? "privatized" : "publicized" });
}

export const reposOf = (site: Site, installation: Installation) =>
  site.repos.filter((repo) => repo.installation === installation);

/** An account's first repository makes its installation, and the last one to go ends it. */
function announceInstallation(repo: Repo, by: Account, installation: Installation, action: string) {
  const { site } = repo;
  const whole = action === "created" || action === "deleted";
  const only = (wanted: string) => (action === wanted ? [briefRepoJson(repo)] : []);
  const detail = whole
    ? { repositories: [briefRepoJson(repo)] }
    : {
        repository_selection: "selected",
        repositories_added: only("added"),
        repositories_removed: only("removed"),
      };
  site.webhooks.publish({
    event: whole ? "installation" : "installation_repositories",
    action,
    installationId: installation.id,
    repositoryId: null,
    body: JSON.stringify({
      action,
      installation: installationJson(site, installation),
      ...detail,
      sender: userJson(site, by),
    }),
  });
}

export function install(repo: Repo, by: Account) {
  if (repo.installation) return;
  const existing = repo.site.installations.find((each) => each.account === repo.owner);
  repo.installation = existing ?? { id: nextId(), account: repo.owner };
  if (!existing) repo.site.installations.push(repo.installation);
  announceInstallation(repo, by, repo.installation, existing ? "added" : "created");
}

export function uninstall(repo: Repo, by: Account) {
  const { site, installation } = repo;
  if (!installation) return;
  repo.installation = undefined;
  const last = reposOf(site, installation).length === 0;
  if (last) site.installations = site.installations.filter((each) => each !== installation);
  announceInstallation(repo, by, installation, last ? "deleted" : "removed");
}
