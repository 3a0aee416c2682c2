import { commitsBetween } from "#demo/github/history.ts";
import { findRepo, nextId, pullsOf } from "#demo/github/records.ts";
import { found, invalid, Refusal } from "#demo/github/refusal.ts";
import { issueUrl } from "#demo/github/shapes/issues.ts";
import type { Account, Pull, PullDetails, Repo } from "#demo/github/state.ts";
import { recordEvent } from "./announce.ts";
import { type IssueDraft, openIssue, setState } from "./issues.ts";
import { branchHead, copyCommit, followBranches, moveRef, writeVerifiedCommit } from "./refs.ts";

export interface PullDraft extends IssueDraft {
  /** A branch, or `owner:branch` for a fork's. */
  head: string;
  base?: string;
  draft?: boolean;
}

export const headLabel = ({ pull: { head } }: Pull) => `${head.repo.owner.login}:${head.ref}`;

function findSide(repo: Repo | undefined, ref: string, field: "head" | "base") {
  const sha = repo && branchHead(repo, ref);
  if (!repo || !sha) throw invalid("PullRequest", { code: "invalid", field });
  return { repo, ref, sha };
}

export function openPull(repo: Repo, by: Account, draft: PullDraft): Pull {
  const label = draft.head.includes(":") ? draft.head : `${repo.owner.login}:${draft.head}`;
  const [owner, ref = ""] = label.split(":");
  const source = repo.site.repos.find(
    (each) => (each === repo || each.parent === repo) && each.owner.login === owner,
  );
  const head = findSide(source, ref, "head");
  const base = findSide(repo, draft.base ?? repo.defaultBranch, "base");
  if (
    pullsOf(repo).some(
      (each) => !each.closedAt && headLabel(each) === label && each.pull.base.ref === base.ref,
    )
  ) {
    throw invalid("PullRequest", { message: `A pull request already exists for ${label}.` });
  }
  copyCommit(head.repo, repo, head.sha);
  const shared = repo.git.mergeBase(base.sha, head.sha);
  if (!shared)
    throw invalid("PullRequest", {
      message: `The ${head.ref} branch has no history in common with ${base.ref}`,
    });
  if (shared === head.sha) {
    throw invalid("PullRequest", { message: `No commits between ${base.ref} and ${head.ref}` });
  }
  const pull: PullDetails = {
    id: nextId(),
    head,
    base,
    draft: draft.draft ?? false,
    reviewers: [],
    reviews: [],
    reviewComments: [],
  };
  const issue = Object.assign(openIssue(repo, by, draft, pull), { pull });
  followBranches(issue);
  return issue;
}

export const mergeBaseOf = ({ repo, pull }: Pull) => repo.git.mergeBase(pull.base.sha, pull.head.sha);

export const commitsOf = ({ repo, pull }: Pull) => commitsBetween(repo.git, pull.base.sha, pull.head.sha);

/** Merges with the base branch as it is now; `base.sha` only moves when the head does. */
export function tryMerge({ repo, pull }: Pull) {
  const base = found(branchHead(repo, pull.base.ref));
  const tree = repo.git.mergeTree(base, pull.head.sha);
  return tree ? { tree, parents: [base, pull.head.sha] } : undefined;
}

export function computeMergeability(issue: Pull) {
  const { repo, pull } = issue;
  if (pull.testMerge || issue.closedAt) return;
  const merge = tryMerge(issue);
  const commit = merge
    ? writeVerifiedCommit(repo, issue.author, {
        ...merge,
        message: `Merge ${pull.head.sha} into ${merge.parents[0]}`,
      })
    : null;
  if (commit) repo.git.run(["update-ref", `refs/pull/${issue.number}/merge`, commit]);
  pull.testMerge = { commit };
}

const CLOSING =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+(?:([\w.-]+\/[\w.-]+)?#|https?:\/\/[^/\s]+\/([\w.-]+\/[\w.-]+)\/issues\/)(\d+)/gi;

function closeReferenced(pull: Pull, by: Account, text: string) {
  const { repo } = pull;
  for (const [, shortName, linkedName, number] of text.matchAll(CLOSING)) {
    const name = shortName ?? linkedName;
    const issue = (name ? findRepo(repo.site, name) : repo)?.issues[Number(number) - 1];
    if (issue && !issue.pull)
      setState(Object.assign(issue.movedTo ?? issue, { closedBy: issueUrl(pull) }), by, "closed");
  }
}

export function mergePull(issue: Pull, by: Account, method: "merge" | "squash" = "merge"): string {
  const { repo, pull, number, title } = issue;
  const merge = issue.closedAt || pull.draft ? undefined : tryMerge(issue);
  if (!merge) throw new Refusal(405, "Pull Request is not mergeable");
  const messages = commitsOf(issue).map(({ message }) => message);
  const shape =
    method === "merge"
      ? { message: `Merge pull request #${number} from ${headLabel(issue).replace(":", "/")}\n\n${title}` }
      : { message: [`${title} (#${number})`, ...messages].join("\n\n"), parents: merge.parents.slice(0, 1) };
  const commit = writeVerifiedCommit(repo, by, { ...merge, ...shape });
  pull.merged = { by, commit };
  recordEvent(issue, by, "merged", { commit_id: commit });
  setState(issue, by, "closed");
  moveRef(repo, by, `refs/heads/${pull.base.ref}`, commit);
  if (pull.base.ref === repo.defaultBranch)
    for (const text of [issue.body, ...messages]) closeReferenced(issue, by, text);
  return commit;
}
