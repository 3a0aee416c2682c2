import {
  type Account,
  type Authored,
  type Issue,
  type Pull,
  type Repo,
  ROLES,
  type Role,
  type Site,
} from "./state.ts";

// Past 2^32, as GitHub's comment ids are, so that a 32-bit column fails here and not in production.
let lastId = 5_000_000_000;
export const nextId = () => ++lastId;

export const timestamp = (at = Date.now()) => new Date(at).toISOString().replace(/\.\d+Z$/, "Z");

export const sameName = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

export const fullName = (repo: Repo) => `${repo.owner.login}/${repo.name}`;

export const findRepo = (site: Site, name: string) =>
  site.repos.find((repo) => sameName(fullName(repo), name));

export const isPull = (issue: Issue): issue is Pull => issue.pull !== undefined;

export const issuesOf = (repo: Repo) => repo.issues.filter((issue) => !issue.movedTo);

export const pullsOf = (repo: Repo) => repo.issues.filter(isPull);

export const stateOf = (issue: Issue) => (issue.closedAt ? "closed" : "open");

/** The account of that login, made on first use. */
export function account(
  site: Pick<Site, "accounts">,
  login: string,
  type: Account["type"] = "User",
): Account {
  const key = login.toLowerCase();
  const found = site.accounts.get(key) ?? {
    id: nextId(),
    login,
    type: login.endsWith("[bot]") ? "Bot" : type,
  };
  site.accounts.set(key, found);
  return found;
}

export const people = (site: Site) => [...site.accounts.values()].filter((each) => each.type === "User");

export function authored(author: Account, body: string): Authored {
  return { id: nextId(), author, body, createdAt: timestamp(), updatedAt: timestamp() };
}

export function roleOf(repo: Repo, who: Account): Role | undefined {
  if (who === repo.owner) return "admin";
  return repo.roles.get(who.login) ?? (repo.private ? undefined : "read");
}

export function hasRole(repo: Repo, who: Account, needed: Role): boolean {
  const role = roleOf(repo, who);
  return role !== undefined && ROLES.indexOf(role) >= ROLES.indexOf(needed);
}

/** The last item for each key. */
export function latestBy<T>(items: T[], key: (item: T) => string): T[] {
  return [...new Map(items.map((item) => [key(item), item])).values()];
}

export const checkRunsAt = (repo: Repo, sha: string) =>
  latestBy(
    repo.checkRuns.filter((check) => check.sha === sha),
    ({ bot, name }) => `${bot.id} ${name}`,
  );

export const statusesAt = (repo: Repo, sha: string) =>
  latestBy(
    repo.statuses.filter((status) => status.sha === sha),
    ({ context }) => context.toLowerCase(),
  );

/** The repository that once had this name. */
export const findRenamed = (site: Site, name: string) =>
  site.repos.find(({ formerNames }) => formerNames.some((old) => sameName(old, name)));

export const rulesFor = (repo: Repo, branch: string) =>
  repo.rulesets.filter((ruleset) => ruleset.branch === branch && ruleset.enforcement === "active");
