/** One warm workspace, against `git clone` and an install from npm's warm cache. */
import { join, resolve } from "node:path";
import { execa } from "execa";
import { remove } from "#lib/sandbox/files.ts";
import { localSandboxes } from "#lib/sandbox/local.ts";
import { finish, startWorkspace, stepWorkspace } from "#lib/workspace/workspace.ts";
import { duration, inScratch, inTurns, ratio, report, timed, usage } from "./compare.ts";

const [given = usage("node bench/workspace.ts NPM_PROJECT [REVISION]"), revision = "HEAD"] =
  process.argv.slice(2);
const repo = resolve(given);
const { stdout: commit } = await execa("git", ["-C", repo, "rev-parse", `${revision}^{commit}`]);

const quickly = ["--ignore-scripts", "--prefer-offline", "--legacy-peer-deps", "--no-audit", "--no-fund"];

await inScratch(async (scratch) => {
  async function cloneAndInstall() {
    const cwd = join(scratch, "clone");
    const ms = await timed(async () => {
      await execa("git", ["clone", "--no-checkout", repo, cwd]);
      await execa("git", ["checkout", commit], { cwd });
      await execa("npm", ["install", ...quickly], { cwd });
    });
    await remove(cwd);
    return ms;
  }

  const workspace = (overlays: boolean) => {
    const sandboxes = localSandboxes(join(scratch, "cache"), { overlays });
    const host = { sandboxes, source: { key: repo, url: repo, isPublic: false }, waitMs: 60_000 };
    const request = { name: "bench", commit, fillsCache: true, project: { build: "" } };
    return async () => {
      const ms = await timed(async () => {
        const result = await finish(startWorkspace(request), (state) => stepWorkspace(state, host));
        if (result.kind === "failed") throw new Error(result.logTail);
      });
      await sandboxes.destroy(request.name);
      return ms;
    };
  };

  const sides = { baseline: cloneAndInstall, overlay: workspace(true), copy: workspace(false) };
  const cold = await inTurns(1, sides);
  const warm = await inTurns(5, sides);
  report(
    ["", "First time", "Warm", "Faster"],
    [
      ["`git clone` and `npm install`", duration(cold.baseline), duration(warm.baseline), ""],
      [
        "Workspace on overlays",
        duration(cold.overlay),
        duration(warm.overlay),
        ratio(warm.baseline, warm.overlay),
      ],
      ["Workspace by copy", duration(cold.copy), duration(warm.copy), ratio(warm.baseline, warm.copy)],
    ],
  );
});
