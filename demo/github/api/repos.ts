import { posix } from "node:path";
import { Hono } from "hono";
import { branchHead } from "#demo/github/actions/refs.ts";
import { changedFiles, commitsBetween, log, readCommit } from "#demo/github/history.ts";
import { hasRole, roleOf, rulesFor } from "#demo/github/records.ts";
import { found, Refusal } from "#demo/github/refusal.ts";
import { commitJson } from "#demo/github/shapes/commits.ts";
import { repoJson, userJson } from "#demo/github/shapes/repos.ts";
import type { Account, Repo } from "#demo/github/state.ts";
import { requireRead } from "./access.ts";
import { page, type RepoEnv, raw, wants, wrappedBase64 } from "./http.ts";

export const repos = new Hono<RepoEnv>();

export const commitOf = (repo: Repo, ref: string) =>
  found(repo.git.resolve(ref), `No commit found for SHA: ${ref}`, 422);

function permissionsJson(repo: Repo, who: Account) {
  const roles = {
    admin: "admin",
    maintain: "maintain",
    push: "write",
    triage: "triage",
    pull: "read",
  } as const;
  return Object.fromEntries(Object.entries(roles).map(([name, role]) => [name, hasRole(repo, who, role)]));
}

repos.get("/", (c) => {
  const { repo, grant } = c.var;
  const parent = repo.parent && repoJson(repo.parent);
  const permissions = grant.kind === "user" ? permissionsJson(repo, grant.account) : undefined;
  return c.json({ ...repoJson(repo), parent, source: parent, permissions });
});

const LEGACY_NAMES = { admin: "admin", maintain: "write", write: "write", triage: "read", read: "read" };

repos.get("/collaborators/:login/permission", (c) => {
  const { repo, grant } = c.var;
  const login = c.req.param("login");
  if (grant.kind === "anonymous") throw new Refusal(401, "Requires authentication");
  if (grant.kind === "user" && !hasRole(repo, grant.account, "write")) {
    throw new Refusal(403, "Must have push access to view collaborator permission.");
  }
  const known = repo.site.accounts.get(login.toLowerCase());
  const who = found(known?.type === "Organization" ? null : known, `${login} is not a user`);
  const role = who.type === "Bot" ? undefined : roleOf(repo, who);
  return c.json({
    permission: role ? LEGACY_NAMES[role] : "none",
    role_name: role ?? "",
    user: { ...userJson(repo.site, who), permissions: permissionsJson(repo, who) },
  });
});

function protectionJson(repo: Repo, branch: string) {
  const checks = repo.protection.get(branch);
  return {
    enabled: checks !== undefined,
    required_status_checks: {
      enforcement_level: checks ? "non_admins" : "off",
      contexts: checks?.map((check) => check.context) ?? [],
      checks: checks?.map(({ context, appId }) => ({ context, app_id: appId ?? null })) ?? [],
    },
  };
}

const isProtected = (repo: Repo, branch: string) =>
  repo.protection.has(branch) || rulesFor(repo, branch).length > 0;

repos.get("/branches", (c) => {
  requireRead(c.var, "contents");
  const branches = page(c, c.var.repo.git.refs("refs/heads/")).map(({ ref, sha }) => {
    const name = ref.slice("refs/heads/".length);
    return { name, commit: { sha }, protected: isProtected(c.var.repo, name) };
  });
  return c.json(branches);
});

repos.get("/branches/:branch{.+}/protection", (c) => {
  requireRead(c.var, "administration");
  const protection = protectionJson(c.var.repo, c.req.param("branch"));
  return c.json(found(protection.enabled ? protection : null, "Branch not protected"));
});

repos.get("/branches/:branch{.+}", (c) => {
  requireRead(c.var, "contents");
  const { repo } = c.var;
  const name = c.req.param("branch");
  const commit = commitJson(repo, readCommit(repo.git, found(branchHead(repo, name), "Branch not found")));
  return c.json({ name, commit, protected: isProtected(repo, name), protection: protectionJson(repo, name) });
});

repos.get("/rules/branches/:branch{.+}", (c) => {
  const rules = rulesFor(c.var.repo, c.req.param("branch")).map(({ id, checks }) => ({
    type: "required_status_checks",
    ruleset_id: id,
    ruleset_source_type: "Repository",
    parameters: {
      strict_required_status_checks_policy: false,
      required_status_checks: checks.map(({ context, appId }) => ({ context, integration_id: appId })),
    },
  }));
  return c.json(page(c, rules));
});

repos.get("/commits", (c) => {
  requireRead(c.var, "contents");
  const { repo } = c.var;
  const { sha = repo.defaultBranch, path } = c.req.query();
  const commits = log(repo.git, [found(repo.git.resolve(sha)), "--", ...(path ? [path] : [])]);
  return c.json(page(c, commits).map((commit) => commitJson(repo, commit)));
});

repos.get("/commits/:ref{.+}", (c) => {
  requireRead(c.var, "contents");
  const { repo } = c.var;
  const commit = readCommit(repo.git, commitOf(repo, c.req.param("ref")));
  if (wants(c, "sha")) return c.text(commit.sha);
  return c.json({
    ...commitJson(repo, commit),
    files: changedFiles(repo.git, commit.parents[0], commit.sha).slice(0, 300),
  });
});

repos.get("/compare/:range{.+}", (c) => {
  requireRead(c.var, "contents");
  const { repo } = c.var;
  const [from = "", to = ""] = c.req.param("range").split("...");
  const base = found(repo.git.resolve(from));
  const head = found(repo.git.resolve(to));
  const mergeBase = found(repo.git.mergeBase(base, head), `No common ancestor between ${from} and ${to}.`);
  if (wants(c, "diff")) return raw(c, repo.git.bytes(["diff-tree", "-p", "-M", mergeBase, head]));
  const ahead = commitsBetween(repo.git, base, head);
  const behind = commitsBetween(repo.git, head, base).length;
  const { page: number, per_page } = c.req.query();
  return c.json({
    status: ahead.length ? (behind ? "diverged" : "ahead") : behind ? "behind" : "identical",
    ahead_by: ahead.length,
    behind_by: behind,
    total_commits: ahead.length,
    base_commit: commitJson(repo, readCommit(repo.git, base)),
    merge_base_commit: commitJson(repo, readCommit(repo.git, mergeBase)),
    commits: (number || per_page ? page(c, ahead) : ahead.slice(-250)).map((commit) =>
      commitJson(repo, commit),
    ),
    files: Number(number) > 1 ? undefined : changedFiles(repo.git, mergeBase, head).slice(0, 300),
  });
});

repos.on("GET", ["/contents", "/contents/", "/contents/:path{.+}"], (c) => {
  requireRead(c.var, "contents");
  const { git, defaultBranch } = c.var.repo;
  const path = c.req.param("path")?.replace(/\/$/, "") ?? "";
  const ref = c.req.query("ref") ?? defaultBranch;
  const commit = found(git.resolve(ref), `No commit found for the ref ${ref}`);
  const sha = found(git.at(commit, path));
  const entryJson = (at: string, id: string, type: string, size = 0) => ({
    type,
    name: posix.basename(at),
    path: at,
    sha: id,
    size,
  });
  if (git.ask(["cat-file", "-t", sha]) === "tree") {
    const entries = git.list(sha);
    return c.json(
      entries.map((each) =>
        entryJson(posix.join(path, each.path), each.sha, each.type === "tree" ? "dir" : "file", each.size),
      ),
    );
  }
  const bytes = git.bytes(["cat-file", "blob", found(git.resolve(sha, "blob"))]);
  if (wants(c, "raw")) return raw(c, bytes);
  // Past 1 MB, the content comes only with the raw media type.
  const content =
    bytes.length > 2 ** 20
      ? { encoding: "none", content: "" }
      : { encoding: "base64", content: wrappedBase64(bytes) };
  return c.json({ ...entryJson(path, sha, "file", bytes.length), ...content });
});
