import { Hono } from "hono";
import { z } from "zod";
import { signatureOf, writeVerifiedCommit } from "#demo/github/actions/refs.ts";
import type { Git, TreeChange } from "#demo/github/git.ts";
import { readCommit } from "#demo/github/history.ts";
import { found, Refusal } from "#demo/github/refusal.ts";
import { gitCommitJson } from "#demo/github/shapes/commits.ts";
import { apiUrl } from "#demo/github/shapes/repos.ts";
import type { Repo } from "#demo/github/state.ts";
import { requireRead, writer } from "./access.ts";
import { input, type RepoEnv, raw, wants, wrappedBase64 } from "./http.ts";

export const gitData = new Hono<RepoEnv>();

gitData.get("/git/*", async (c, next) => {
  requireRead(c.var, "contents");
  await next();
});

export const objectId = z.string().regex(/^[0-9a-f]{40}$/);

export function existing(
  git: Git,
  sha: string,
  type: "blob" | "tree" | "commit",
  message: string,
  status = 422,
): string {
  return found(git.resolve(sha, type) === sha ? sha : null, message, status);
}

export function guardWorkflows(caller: RepoEnv["Variables"], before: string | undefined, after: string) {
  const workflows = (tree?: string) => tree && caller.repo.git.at(tree, ".github/workflows");
  if (workflows(before) !== workflows(after)) writer(caller, "workflows");
}

gitData.post("/git/blobs", async (c) => {
  writer(c.var, "contents");
  const blob = await input(
    c,
    z.object({ content: z.string(), encoding: z.enum(["utf-8", "base64"]).optional() }),
  );
  const sha = c.var.repo.git.writeBlob(Buffer.from(blob.content, blob.encoding));
  return c.json({ sha, url: `${apiUrl(c.var.repo)}/git/blobs/${sha}` }, 201);
});

gitData.get("/git/blobs/:sha", (c) => {
  const { git } = c.var.repo;
  const sha = existing(git, c.req.param("sha"), "blob", "Not Found", 404);
  const bytes = git.bytes(["cat-file", "blob", sha]);
  return wants(c, "raw")
    ? raw(c, bytes)
    : c.json({ sha, size: bytes.length, encoding: "base64", content: wrappedBase64(bytes) });
});

const treeEntry = z.object({
  path: z
    .string()
    .refine((path) => !/(^|\/)(\.{0,2}|\.git)(\/|$)|\0/i.test(path), "contains a malformed path component"),
  mode: z.enum(["100644", "100755", "120000", "160000", "040000"]),
  sha: objectId.nullish(),
  content: z.string().optional(),
});

function changesFor(git: Git, base: string | undefined, entry: z.infer<typeof treeEntry>): TreeChange[] {
  const { path, mode, sha, content } = entry;
  if ((sha === undefined) === (content === undefined)) {
    throw new Refusal(
      422,
      "Must supply either tree.sha or tree.content. Request will be rejected if both are present.",
    );
  }
  if (content !== undefined) return [{ path, mode, sha: git.writeBlob(content) }];
  if (sha && mode === "160000") return [{ path, mode, sha }];
  if (sha && mode !== "040000")
    return [{ path, mode, sha: existing(git, sha, "blob", `tree.sha ${sha} is not a valid blob`) }];

  const removed = base ? git.list(base, ["-r"], path).map((old) => ({ ...old, sha: null })) : [];
  if (!sha) return found(removed.length ? removed : null, "GitRPC::BadObjectState", 422);
  const added = git.list(existing(git, sha, "tree", `tree.sha ${sha} is not a valid tree`), ["-r"]);
  return [...removed, ...added.map((each) => ({ ...each, path: `${path}/${each.path}` }))];
}

function treeJson(repo: Repo, sha: string, recursive = false) {
  const tree = repo.git.list(sha, recursive ? ["-r", "-t"] : []);
  return { sha, url: `${apiUrl(repo)}/git/trees/${sha}`, tree, truncated: false };
}

gitData.post("/git/trees", async (c) => {
  writer(c.var, "contents");
  const { git } = c.var.repo;
  const { base_tree, tree } = await input(
    c,
    z.object({ base_tree: objectId.nullish(), tree: z.array(treeEntry).min(1) }),
  );
  const base = base_tree
    ? found(git.resolve(base_tree, "tree"), "base_tree is not a valid tree oid", 422)
    : undefined;
  const sha = git.writeTree(
    base,
    tree.flatMap((entry) => changesFor(git, base, entry)),
  );
  guardWorkflows(c.var, base, sha);
  return c.json(treeJson(c.var.repo, sha), 201);
});

gitData.get("/git/trees/:ref{.+}", (c) => {
  const sha = found(c.var.repo.git.resolve(c.req.param("ref"), "tree"));
  // Any value turns recursion on, "false" included.
  return c.json(treeJson(c.var.repo, sha, c.req.query("recursive") !== undefined));
});

const signature = z.object({
  name: z.string().min(1),
  email: z.string(),
  date: z.iso.datetime({ offset: true }).optional(),
});
const commitDraft = z.object({
  message: z.string(),
  tree: objectId,
  parents: z.array(objectId).default([]),
  author: signature.optional(),
  committer: signature.optional(),
  signature: z.string().optional(),
});

gitData.post("/git/commits", async (c) => {
  const by = writer(c.var, "contents");
  const { repo } = c.var;
  const draft = await input(c, commitDraft);
  existing(repo.git, draft.tree, "tree", "Tree SHA does not exist");
  for (const parent of draft.parents)
    existing(repo.git, parent, "commit", "Parent SHA does not exist or is not a commit object");
  const signed = by.type === "Bot" && !draft.author && !draft.committer && !draft.signature;
  const sha = signed
    ? writeVerifiedCommit(repo, by, draft)
    : repo.git.writeCommit({ ...draft, author: draft.author ?? signatureOf(by) });
  return c.json(gitCommitJson(repo, readCommit(repo.git, sha)), 201);
});

gitData.get("/git/commits/:sha", (c) => {
  const { repo } = c.var;
  return c.json(
    gitCommitJson(
      repo,
      readCommit(repo.git, existing(repo.git, c.req.param("sha"), "commit", "Not Found", 404)),
    ),
  );
});
