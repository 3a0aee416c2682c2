import { setTimeout as sleep } from "node:timers/promises";
import type { Forge } from "#lib/github/forge.ts";

export type Pull = Awaited<ReturnType<typeof readPull>>;

export const reader = (forge: Forge) => forge.connect({ contents: "read", pull_requests: "read" });

export async function readPull(forge: Forge, number: number) {
  const { request, at } = reader(forge);
  const { data } = await request("GET /repos/{owner}/{repo}/pulls/{pull_number}", {
    ...at,
    pull_number: number,
  });
  return {
    number,
    url: data.html_url,
    report: { title: data.title, body: data.body ?? "", author: data.user?.login ?? "ghost" },
    isOpen: data.state === "open",
    isMerged: data.merged,
    isDraft: data.draft ?? false,
    // The repository is null once a fork is deleted.
    isFork: data.head.repo?.id !== data.base.repo.id,
    /** The head is no newer than this. */
    pushedAt: data.head.repo?.pushed_at ?? data.updated_at,
    labels: data.labels.map(({ name }) => name),
    head: data.head.sha,
    branch: data.head.ref,
    target: data.base.ref,
    mergeable: data.mergeable,
    testMerge: data.mergeable ? data.merge_commit_sha : null,
  };
}

/** The first request starts GitHub's test merge, which is usually done a moment later. */
export async function readSettledPull(forge: Forge, number: number): Promise<Pull> {
  const pull = await readPull(forge, number);
  if (pull.mergeable !== null || !pull.isOpen) return pull;
  await sleep(250);
  return readPull(forge, number);
}

/** The head's tree, and where it left the target branch. */
export async function readAncestry(forge: Forge, { head, target }: Pull) {
  const { request, at } = reader(forge);
  const [commit, comparison] = await Promise.all([
    request("GET /repos/{owner}/{repo}/git/commits/{commit_sha}", { ...at, commit_sha: head }),
    request("GET /repos/{owner}/{repo}/compare/{basehead}", {
      ...at,
      basehead: `${target}...${head}`,
      per_page: 1,
    }),
  ]);
  return { tree: commit.data.tree.sha, mergeBase: comparison.data.merge_base_commit.sha };
}

/** The pull request that brought a commit to the repository, if one did. */
export async function pullOfCommit(forge: Forge, commit: string): Promise<number | undefined> {
  const { request, at } = reader(forge);
  const { data } = await request("GET /repos/{owner}/{repo}/commits/{commit_sha}/pulls", {
    ...at,
    commit_sha: commit,
  });
  return data.find(({ merged_at }) => merged_at)?.number;
}

/** The issues of this repository that a description says it closes. */
export function linkedIssues(body: string): number[] {
  const links = body.matchAll(/\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +#(\d{1,9})\b/gi);
  return [...new Set([...links].map(([, number]) => Number(number)))].slice(0, 10);
}
