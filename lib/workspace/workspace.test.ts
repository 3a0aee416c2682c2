import { execFileSync } from "node:child_process";
import { chmodSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { manifest, sandboxes } from "#testing/proofs.ts";
import { repository, shell } from "#testing/workspaces.ts";
import { mergeBase, openSource } from "./workspace.ts";

describe("changes", () => {
  function changed() {
    const repo = repository({
      "kept.txt": "old",
      "gone [1].txt": "old",
      "fix.txt": "old",
      "was-a-file": "old",
    });
    repo.commit({ "was-a-file": null });
    writeFileSync(join(repo.dir, "picture.bin"), Buffer.from([0, 255, 0]));
    symlinkSync("kept.txt", join(repo.dir, "link"));
    chmodSync(join(repo.dir, "kept.txt"), 0o755);
    const head = repo.commit({ "gone [1].txt": null, "fix.txt": "new", "was-a-file/test\n$x.txt": "new" });
    const patch = async () => execFileSync("git", ["diff", "--binary", repo.base, head], { cwd: repo.dir });
    return { ...repo, head, patch };
  }

  test("a patch gives the same tree as the commit that it was made from", async () => {
    const { open, git, base, head, patch } = changed();
    const { result, run } = await open({ changes: { from: "patch" } }, { patch });
    const tree = git("rev-parse", `${head}^{tree}`).trim();

    expect(result).toMatchObject({ kind: "ready", tree });
    expect(await run("git add -A; git write-tree; git rev-parse HEAD")).toBe(`${tree}\n${base}`);
  });

  test.each(["patch", "commit"])("only the chosen paths are taken from a %s", async (kind) => {
    const { open, head, patch } = changed();
    const paths = ["gone [1].txt", "was-a-file/test\n$x.txt"];
    const files = [{ path: "run.sh", base64: btoa("#!/bin/sh\necho added"), executable: true }];
    const { run } = await open(
      { changes: { from: kind === "patch" ? kind : { commit: head }, paths, files } },
      { patch },
    );

    expect(await run("ls; cat fix.txt was-a-file/*; ./run.sh")).toBe(
      "fix.txt\nkept.txt\nrun.sh\nwas-a-file\noldnewadded",
    );
  });

  test("a patch that does not apply says why", async () => {
    const { open, head, patch } = changed();
    await expect(open({ commit: head, changes: { from: "patch" } }, { patch })).rejects.toThrow(
      /fix.txt: patch does not apply/,
    );
  });

  test("the source alone has its history, and a merge base", async () => {
    const { host, git, base, head, commit } = changed();
    git("checkout", "--quiet", base);
    const other = commit({ "other.txt": "" });
    const { sandbox } = await openSource({ name: "source", commit: head }, host);

    expect(await shell(sandbox, "git rev-list --count HEAD; cat fix.txt; git status --short")).toBe("3\nnew");
    expect(await mergeBase("merge-base", head, other, host)).toBe(base);
  });

  test("a shallow clone works as far as it goes", async () => {
    const { open, git, dir, head } = changed();
    git("clone", "--quiet", "--depth=1", `file://${dir}`, "shallow");
    const source = { key: `${dir} shallow`, url: join(dir, "shallow"), isPublic: false };

    expect(await (await open({ commit: head }, { source })).run("git rev-list HEAD")).toBe(head);
  });
});

describe("building", () => {
  const built = (files = {}) =>
    repository({
      "package.json": manifest("", {
        scripts: { build: "mkdir -p dist && cp src/a.js dist/ && echo >> src/a.js" },
      }),
      "src/a.js": "one",
      "test/a.js": 'require("../dist/a.js")',
      ...files,
    });

  test("each tree gets its own build, once, and git does not see it", async () => {
    const { open, commit } = built();
    const first = await open();
    const second = await open({ commit: commit({ "src/a.js": "two" }) });
    const again = await open();

    expect(await first.run("cat dist/a.js; git status --short")).toBe("one");
    expect(await second.run("cat dist/a.js; git status --short")).toBe("two");
    expect(await again.run("cat dist/a.js")).toBe("one");
    expect(again.result).toMatchObject({ build: "npm run build", timings: { installMs: 0, buildMs: 0 } });
  });

  test("built files that are committed are built again", async () => {
    const { result, run } = await built({ "dist/a.js": "stale" }).open();

    expect(await run("cat dist/a.js; git add -A; git status --short")).toBe("one");
    expect(result).toMatchObject({ notes: [expect.stringContaining("left out of any patch: dist/a.js")] });
  });

  test("a failed build gives its log and leaves no sandbox", async () => {
    const project = { build: "echo 'it went wrong'; exit 3" };
    const { result } = await repository({ "a.txt": "" }).open({ name: "broken", project });

    expect(result).toMatchObject({ kind: "failed", stage: "build", logTail: "it went wrong" });
    expect(await sandboxes.get("broken")).toBeUndefined();
  });

  test("what the project's own install made from one tree never reaches another", async () => {
    const { open, commit } = repository({ "src/a.txt": "one" });
    const project = { install: "cat src/* > made.txt" };
    await open({ project });
    const second = await open({ project, commit: commit({ "src/a.txt": "two" }) });

    expect(await second.run("cat made.txt; git status --short")).toBe("two");
    expect((await open({ project })).installed).toBe(false);
  });
});

test("the settings' variables are set, and a toolchain that cannot be had is reported", async () => {
  const project = { env: { TZ: "Asia/Tokyo" }, toolchain: { node: "none", ruby: "3.3" } };
  const { result, run } = await repository({ "a.txt": "" }).open({ project });

  expect(await run("date +%z")).toBe("+0900");
  expect(result).toMatchObject({
    notes: [
      `The settings ask for node none, but ${process.versions.node} ran, because no such version is installed or could be fetched.`,
      "The settings ask for ruby 3.3, but Docket cannot provide it here.",
    ],
  });
});
