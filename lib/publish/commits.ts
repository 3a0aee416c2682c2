/** A candidate becomes a commit, then a branch, then a pull request. Each is stored before the next. */
import { readCandidate } from "#lib/cases/candidates.ts";
import type { CandidateFile, CaseEvent } from "#lib/cases/events.ts";
import { type Client, hasStatus } from "#lib/github/client.ts";
import type { Forge } from "#lib/github/forge.ts";
import { Refused, type Sender } from "./sender.ts";

type Mode = "100644" | "100755" | "120000";

async function treeEntry({ request, at }: Client, { path, mode, content }: CandidateFile) {
  const entry = { path, mode: mode as Mode, type: "blob" as const };
  if (content === null) return { ...entry, sha: null };
  const { data } = await request("POST /repos/{owner}/{repo}/git/blobs", {
    ...at,
    content,
    encoding: "base64",
  });
  return { ...entry, sha: data.sha };
}

/** A commit whose response is lost is on no branch, so making another is harmless. */
export const commit: Sender<"commit"> = {
  async send({ candidateId, base, tree, parents, message }, { db, forge }) {
    const client = forge.connect({ contents: "write" });
    const { request, at } = client;
    const entries = [];
    for (const file of (await readCandidate(db, candidateId)).files)
      entries.push(await treeEntry(client, file));

    const from = await request("GET /repos/{owner}/{repo}/git/commits/{commit_sha}", {
      ...at,
      commit_sha: base,
    });
    // Omitting base_tree would delete every other file.
    const built = await request("POST /repos/{owner}/{repo}/git/trees", {
      ...at,
      base_tree: from.data.tree.sha,
      tree: entries,
    });
    if (built.data.sha !== tree)
      throw new Refused(`GitHub built tree ${built.data.sha}, and the proof is for ${tree}.`);

    // GitHub signs a commit only when it names no author or committer.
    const { data } = await request("POST /repos/{owner}/{repo}/git/commits", {
      ...at,
      message,
      tree,
      parents,
    });
    return [{ type: "committed", candidateId, commit: data.sha }];
  },
};

export const branch: Sender<"branch"> = {
  async look({ candidateId, branch, commit }, { forge }) {
    if ((await forge.head(branch)) === commit) return [{ type: "pushed", candidateId, branch, commit }];
  },
  async send({ candidateId, branch, commit, from }, { forge }) {
    const { request, at } = forge.connect({ contents: "write" });
    const move = { ...at, sha: commit };
    if (!from) await request("POST /repos/{owner}/{repo}/git/refs", { ...move, ref: `refs/heads/${branch}` });
    else {
      // Even a fast-forward could undo someone's forced push. The next reading takes their commit up.
      const hasMoved = async () => (await forge.head(branch)) !== from;
      if (await hasMoved()) return [];
      try {
        await request("PATCH /repos/{owner}/{repo}/git/refs/{ref}", {
          ...move,
          ref: `heads/${branch}`,
          force: false,
        });
      } catch (error) {
        if (hasStatus(error, 422) && (await hasMoved())) return [];
        throw error;
      }
    }
    return [{ type: "pushed", candidateId, branch, commit }];
  },
};

const puller = (forge: Forge) => forge.connect({ contents: "read", pull_requests: "write" });

const opened = (pull: { number: number; html_url: string }): CaseEvent[] => [
  { type: "pull-opened", number: pull.number, url: pull.html_url },
];

export const pull: Sender<"pull"> = {
  async look({ branch }, { forge, facts }) {
    if (facts.run?.pull) return;
    const { request, at } = puller(forge);
    const { data } = await request("GET /repos/{owner}/{repo}/pulls", {
      ...at,
      head: `${at.owner}:${branch}`,
      state: "all",
    });
    return data[0] && opened(data[0]);
  },
  async send({ branch, target, title, body }, { forge, facts }) {
    const { request, at } = puller(forge);
    const number = facts.run?.pull?.number;
    if (number !== undefined) {
      await request("PATCH /repos/{owner}/{repo}/pulls/{pull_number}", { ...at, pull_number: number, body });
      return [];
    }
    const { data } = await request("POST /repos/{owner}/{repo}/pulls", {
      ...at,
      head: branch,
      base: target,
      title,
      body,
    });
    return opened(data);
  },
};
