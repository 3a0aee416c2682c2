import { Hono } from "hono";
import { z } from "zod";
import { moveRef } from "#demo/github/actions/refs.ts";
import { found, Refusal } from "#demo/github/refusal.ts";
import { apiUrl } from "#demo/github/shapes/repos.ts";
import type { Repo } from "#demo/github/state.ts";
import { writer } from "./access.ts";
import { existing, guardWorkflows, objectId } from "./git-data.ts";
import { input, type RepoEnv } from "./http.ts";

export const gitRefs = new Hono<RepoEnv>();

function refJson(repo: Repo, ref: string, sha: string) {
  const git = `${apiUrl(repo)}/git`;
  return { ref, url: `${git}/${ref}`, object: { type: "commit", sha, url: `${git}/commits/${sha}` } };
}

gitRefs.get("/git/ref/:name{.+}", (c) => {
  const ref = `refs/${c.req.param("name")}`;
  return c.json(refJson(c.var.repo, ref, found(c.var.repo.git.ref(ref))));
});

gitRefs.get("/git/matching-refs/:name{.+}", (c) =>
  c.json(
    c.var.repo.git.refs(`refs/${c.req.param("name")}`).map(({ ref, sha }) => refJson(c.var.repo, ref, sha)),
  ),
);

gitRefs.post("/git/refs", async (c) => {
  const by = writer(c.var, "contents");
  const { repo } = c.var;
  const { ref, sha } = await input(c, z.object({ ref: z.string(), sha: objectId }));
  if (
    !/^refs\/(?!pull\/)[^\0]+\/[^\0]+$/.test(ref) ||
    repo.git.ask(["check-ref-format", ref]) === undefined
  ) {
    throw new Refusal(422, `${ref} is not a valid ref name.`);
  }
  if (repo.git.ref(ref)) throw new Refusal(422, "Reference already exists");
  // A name cannot be both a ref and a folder of refs.
  if (
    repo.git.refs("refs/").some((other) => other.ref.startsWith(`${ref}/`) || ref.startsWith(`${other.ref}/`))
  ) {
    throw new Refusal(422, "Reference update failed");
  }
  moveRef(repo, by, ref, existing(repo.git, sha, "commit", "Object does not exist"));
  return c.json(refJson(repo, ref, sha), 201);
});

gitRefs.on(["PATCH", "DELETE"], "/git/refs/:name{.+}", async (c) => {
  const by = writer(c.var, "contents");
  const { repo } = c.var;
  const update =
    c.req.method === "PATCH" && (await input(c, z.object({ sha: objectId, force: z.boolean().optional() })));
  const ref = `refs/${c.req.param("name")}`;
  const before = found(repo.git.ref(ref), "Reference does not exist", 422);
  if (!update) {
    moveRef(repo, by, ref, null);
    return c.body(null, 204);
  }
  const after = existing(repo.git, update.sha, "commit", "Object does not exist");
  if (!update.force && repo.git.mergeBase(before, after) !== before)
    throw new Refusal(422, "Update is not a fast forward");
  guardWorkflows(c.var, before, after);
  moveRef(repo, by, ref, after);
  return c.json(refJson(repo, ref, after));
});
