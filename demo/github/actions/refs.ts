import { NO_COMMIT, type Signature } from "#demo/github/git.ts";
import { type Commit, commitsBetween, readCommit } from "#demo/github/history.ts";
import { pullsOf } from "#demo/github/records.ts";
import { emailOf } from "#demo/github/shapes/repos.ts";
import type { Account, Pull, Repo } from "#demo/github/state.ts";
import { announce, announceChange } from "./announce.ts";
import { setState } from "./issues.ts";

export const signatureOf = (who: Account): Signature => ({ name: who.login, email: emailOf(who) });

export const branchHead = (repo: Repo, branch: string) => repo.git.ref(`refs/heads/${branch}`);

/** A commit that GitHub makes on someone's behalf, and therefore signs. */
export function writeVerifiedCommit(
  repo: Repo,
  by: Account,
  commit: Pick<Commit, "tree" | "parents" | "message">,
) {
  const committer = { name: "GitHub", email: "noreply@github.example" };
  const sha = repo.git.writeCommit({ ...commit, author: signatureOf(by), committer });
  repo.verified.add(sha);
  return sha;
}

/** Points a ref at a commit, or deletes it, with all that follows from a push. */
export function moveRef(repo: Repo, by: Account, ref: string, after: string | null) {
  const before = repo.git.ref(ref) ?? null;
  if (before === after) return;
  repo.git.run(after ? ["update-ref", ref, after] : ["update-ref", "-d", ref]);
  if (repo.installation) announce(repo, "push", by, pushPayload(repo, by, ref, before, after));

  for (const issue of repo.site.repos.flatMap(pullsOf).filter((each) => !each.closedAt)) {
    const { head, base } = issue.pull;
    const isHead = head.repo === repo && ref === `refs/heads/${head.ref}`;
    if (!isHead && !(issue.repo === repo && ref === `refs/heads/${base.ref}`)) continue;
    // A push to the base changes mergeability too, and no event about the pull request says so.
    issue.pull.testMerge = undefined;
    if (!after) setState(issue, by, "closed");
    else if (isHead) {
      followBranches(issue);
      announceChange(issue, by, "synchronize", { before, after });
    }
  }
}

export function followBranches({ repo, number, pull }: Pull) {
  pull.head.sha = branchHead(pull.head.repo, pull.head.ref) ?? pull.head.sha;
  pull.base.sha = branchHead(repo, pull.base.ref) ?? pull.base.sha;
  pull.testMerge = undefined;
  copyCommit(pull.head.repo, repo, pull.head.sha);
  repo.git.run(["update-ref", `refs/pull/${number}/head`, pull.head.sha]);
}

export function copyCommit(from: Repo, to: Repo, sha: string) {
  if (from !== to) to.git.run(["fetch", "--no-tags", from.git.directory, sha]);
}

function pushPayload({ git }: Repo, by: Account, ref: string, before: string | null, after: string | null) {
  const pushed = ({ sha, tree, message, author, committer }: Commit) => {
    return { id: sha, tree_id: tree, message, timestamp: committer.date, author, committer };
  };
  return {
    ref,
    before: before ?? NO_COMMIT,
    after: after ?? NO_COMMIT,
    created: !before,
    deleted: !after,
    forced: Boolean(before && after && git.mergeBase(before, after) !== before),
    commits: before && after ? commitsBetween(git, before, after).map(pushed) : [],
    head_commit: after && pushed(readCommit(git, after)),
    pusher: signatureOf(by),
  };
}

type Content = string | Uint8Array;
/** Path to content. Null deletes the file. */
export type Files = Record<string, Content | { content: Content; mode: "100755" | "120000" } | null>;

export function treeWith({ git }: Repo, base: string | undefined, files: Files): string {
  const changes = Object.entries(files).map(([path, file]) => {
    if (file === null) return { path, mode: "100644", sha: null };
    const { content, mode } =
      typeof file === "object" && "mode" in file ? file : { content: file, mode: "100644" };
    return { path, mode, sha: git.writeBlob(content) };
  });
  return git.writeTree(base, changes);
}
