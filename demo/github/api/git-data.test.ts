import { Octokit } from "@octokit/core";
import { createEmulator } from "emulate";
import { expect, onTestFinished } from "vitest";
import { at, test } from "#demo/github/fixture.ts";

const GIT = "/repos/{owner}/{repo}/git";
const file = (path: string, content: string, mode = "100644") => ({ path, mode, type: "blob", content });
const gone = (path: string) => ({ path, mode: "100644", type: "blob", sha: null });

function poster(octokit: Octokit) {
  return async (kind: string, body: object) =>
    (await octokit.request(`POST ${GIT}/${kind}`, { ...at, ...body })).data;
}

/** Builds two commits and a pull request from nothing, and returns each answer. */
async function publish(octokit: Octokit) {
  const post = poster(octokit);
  const author = { name: "maintainer", email: "maintainer@example.com", date: "2027-01-01T00:00:00Z" };
  const blob = await post("blobs", {
    content: Buffer.from([0, 255, 10]).toString("base64"),
    encoding: "base64",
  });
  const base = await post("trees", {
    tree: [file("lib/gone.js", "1\n"), file("lib/kept.js", "2\n"), file("lib.js", "")],
  });
  const added = [file("bin/run", "#!/bin/sh\n", "100755"), file("link", "lib/kept.js", "120000")];
  const binary = { path: "lib/é.bin", mode: "100644", type: "blob", sha: blob.sha };
  // No folder is emptied: the emulator would keep it as an empty tree, and git drops it.
  const tree = await post("trees", { base_tree: base.sha, tree: [gone("lib/gone.js"), binary, ...added] });
  const root = await post("commits", { message: "Start\n", tree: base.sha, parents: [], author });
  const commit = await post("commits", { message: "Fix\n", tree: tree.sha, parents: [root.sha], author });
  await post("refs", { ref: "refs/heads/start", sha: root.sha });
  const ref = await post("refs", { ref: "refs/heads/fix", sha: commit.sha });
  const pull = await octokit.request("POST /repos/{owner}/{repo}/pulls", {
    ...at,
    title: "Fix",
    head: "fix",
    base: "start",
  });
  // The emulator lists entries by name, and git lists `lib.js` before the folder `lib`.
  tree.tree.sort((a: { path: string }, b: { path: string }) => a.path.localeCompare(b.path));
  return { blob, tree, commit, ref, pull: pull.data };
}

/** Paths at which `ours` has a field that `theirs` lacks or gives another type. Null fits any type. */
function strayFields(ours: unknown, theirs: unknown, path = ""): string[] {
  if (ours === null || theirs === null) return theirs === undefined ? [path] : [];
  if (typeof ours !== typeof theirs) return [path];
  if (typeof ours !== "object") return [];
  return Object.entries(ours).flatMap(([key, value]) =>
    strayFields(value, Reflect.get(Object(theirs), key), `${path}.${key}`),
  );
}

test("hashes and shapes agree with an independent emulator", async ({ stage: { octokit } }) => {
  const emulator = await createEmulator({
    service: "github",
    port: 0,
    seed: {
      tokens: { token: { login: at.owner, scopes: ["repo"] } },
      github: { users: [{ login: at.owner }], repos: [{ owner: at.owner, name: at.repo, auto_init: true }] },
    },
  });
  onTestFinished(() => emulator.close());
  const theirs = await publish(
    new Octokit({ baseUrl: emulator.url.replace("localhost", "127.0.0.1"), auth: "token" }),
  );
  const ours = await publish(octokit);

  const hashes = ({ blob, tree, commit, pull }: typeof ours) => [
    blob.sha,
    tree.sha,
    commit.sha,
    pull.head.sha,
    pull.base.sha,
  ];
  expect(hashes(ours)).toEqual(hashes(theirs));
  expect(strayFields(ours, theirs)).toEqual([]);
});

test("a tree is refused for a missing path, and for workflows without the permission", async ({
  stage: { github, app, repo, octokit },
}) => {
  const base_tree = (await octokit.request(`GET ${GIT}/commits/${repo.head()}`, at)).data.tree.sha;
  const workflow = { base_tree, tree: [file(".github/workflows/ci.yml", "on: push\n")] };
  await expect(poster(octokit)("trees", { base_tree, tree: [gone("absent.js")] })).rejects.toMatchObject({
    status: 422,
  });
  await expect(poster(octokit)("trees", workflow)).rejects.toMatchObject({ status: 403 });

  github.setAppPermissions({ workflows: "write" });
  await app.octokit.auth({ type: "installation", installationId: repo.installationId, refresh: true });
  expect((await poster(octokit)("trees", workflow)).tree).toMatchObject([
    { path: ".github" },
    { path: "docs" },
    { path: "index.js" },
  ]);
});

test("the App's plain commits are verified, and a ref only moves forward", async ({
  stage: { repo, octokit },
}) => {
  const post = poster(octokit);
  const draft = {
    message: "Fix",
    tree: (await post("trees", { tree: [file("a", "a")] })).sha,
    parents: [repo.head()],
  };
  const plain = await post("commits", draft);
  const custom = await post("commits", { ...draft, author: { name: "bot", email: "bot@example.com" } });
  expect([plain.verification.verified, custom.verification.verified]).toEqual([true, false]);

  const branch = "fix/#1+a,b@c";
  const create = (name: string) => post("refs", { ref: `refs/heads/${name}`, sha: repo.head() });
  const move = (sha: string) =>
    octokit.request(`PATCH ${GIT}/refs/{ref}`, { ...at, ref: `heads/${branch}`, sha });
  await create(branch);
  await move(plain.sha);
  await expect(move(custom.sha)).rejects.toThrow("not a fast forward");
  await expect(create(branch)).rejects.toThrow("already exists");
  await expect(create("fix")).rejects.toThrow("update failed");
  await expect(create("a..b")).rejects.toThrow("not a valid ref name");
  expect(repo.head(branch)).toBe(plain.sha);
});
