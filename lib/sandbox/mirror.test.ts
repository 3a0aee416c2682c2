import { spawn, spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, sandboxes, scratch } from "#testing/proofs.ts";
import { serve } from "#testing/registry.ts";
import { shell } from "#testing/workspaces.ts";

const authorization = "Bearer the-installation-token";

/** git's own HTTP protocol, for those who have the token. */
function serveGit(dir: string) {
  return serve((request, response) => {
    if (request.headers.authorization !== authorization) return void response.writeHead(401).end();
    const isGreeting = request.method === "GET";
    const args = ["upload-pack", "--stateless-rpc", ...(isGreeting ? ["--advertise-refs"] : []), dir];
    const git = spawn("git", args, { env: { ...process.env, GIT_PROTOCOL: "version=2" } });
    response.setHeader(
      "content-type",
      `application/x-git-upload-pack-${isGreeting ? "advertisement" : "result"}`,
    );
    request.pipe(git.stdin).on("error", () => {});
    git.stdout.pipe(response);
  });
}

test("many sandboxes share one fetch, and its credential is kept nowhere", async () => {
  const { dir, base } = project({ "a.txt": "private" });
  const server = await serveGit(dir);
  const source = { key: dir, url: server.url, isPublic: false, authorization: async () => authorization };
  const [first] = await Promise.all(
    [1, 2, 3, 4].map((count) =>
      sandboxes.create(`shared-${count}`, { history: { source, commits: [base] } }),
    ),
  );

  expect(await shell(first, `git -C /history show ${base}:a.txt`)).toBe("private");
  expect(server.requests.filter(({ url }) => url.includes("info/refs"))).toHaveLength(1);
  expect(spawnSync("grep", ["-r", "installation-token", join(scratch, "cache")]).status).toBe(1);
});

test("a sandbox sees no later commit than those asked for, and cannot change the mirror", async () => {
  const { dir, base, commit } = project({ "a.txt": "one" });
  const later = commit({ "a.txt": "two" });
  const source = { key: dir, url: dir, isPublic: false };
  const sandbox = await sandboxes.create("past", { history: { source, commits: [base] } });

  expect(await shell(sandbox, `git -C /history cat-file -e ${later}; echo $?`)).toBe("1");
  expect(await shell(sandbox, "touch /history/HEAD")).toContain("Read-only file system");
});

test("a commit that the repository lacks is named in the error", async () => {
  const { dir } = project({});
  const history = { source: { key: "a/b", url: dir, isPublic: false }, commits: ["1".repeat(40)] };
  await expect(sandboxes.create("absent", { history })).rejects.toThrow(
    /Could not fetch 1{40} from a\/b: .*not our ref/s,
  );
});

test("an annotated tag gives its commit", async () => {
  const { dir, base, git } = project({});
  git("tag", "--annotate", "--message", "Release", "v1.0.0");
  expect(await sandboxes.tags({ key: dir, url: dir, isPublic: false })).toEqual({ "v1.0.0": base });
});
