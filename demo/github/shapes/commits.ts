import type { Commit } from "#demo/github/history.ts";
import type { Repo } from "#demo/github/state.ts";
import { apiUrl, emailOf, htmlUrl, userJson } from "./repos.ts";

export function gitCommitJson(repo: Repo, { sha, tree, parents, author, committer, message }: Commit) {
  const verified = repo.verified.has(sha);
  return {
    sha,
    node_id: `C_${sha}`,
    url: `${apiUrl(repo)}/git/commits/${sha}`,
    html_url: `${htmlUrl(repo)}/commit/${sha}`,
    author,
    committer,
    message,
    tree: { sha: tree, url: `${apiUrl(repo)}/git/trees/${tree}` },
    parents: parents.map((parent) => ({ sha: parent, url: `${apiUrl(repo)}/git/commits/${parent}` })),
    verification: { verified, reason: verified ? "valid" : "unsigned", signature: null, payload: null },
  };
}

export function commitJson(repo: Repo, source: Commit) {
  const { sha, node_id, html_url, parents, ...commit } = gitCommitJson(repo, source);
  const accountOf = ({ email }: { email: string }) => {
    const known = [...repo.site.accounts.values()].find((each) => emailOf(each) === email);
    return known ? userJson(repo.site, known) : null;
  };
  const url = `${apiUrl(repo)}/commits/${sha}`;
  return {
    sha,
    node_id,
    url,
    html_url,
    commit,
    parents,
    author: accountOf(commit.author),
    committer: accountOf(commit.committer),
  };
}
