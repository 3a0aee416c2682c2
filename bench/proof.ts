/**
 * A warm `docket prove`, against a script that clones, installs from its package manager's warm cache
 * and makes the same test runs. That script has no sandbox: give it only repositories that you trust.
 */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { execa } from "execa";
import { runners } from "#lib/proof/runners/runners.ts";
import { isTestPath } from "#lib/proof/test-paths.ts";
import type { Proof } from "#lib/proof/types.ts";
import { remove } from "#lib/sandbox/files.ts";
import { cacheDirectory } from "../cli/local-host.ts";
import { duration, inScratch, inTurns, median, ratio, report, timed, usage } from "./compare.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    install: { type: "string" },
    build: { type: "string" },
    env: { type: "string" },
    rounds: { type: "string" },
  },
});
const { rounds = 3, ...settings } = values;
if (positionals.length === 0)
  usage("node bench/proof.ts [--install CMD] [--build CMD] [--env K=V] [--rounds N] REPO:FIX...");

async function prove(repo: string, fix: string): Promise<{ ms: number; proof: Proof }> {
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]);
  const args = ["prove", "--json", "--repo", repo, "--base", `${fix}^`, "--head", fix, ...flags];
  const { stdout, durationMs } = await execa("node", [join(import.meta.dirname, "../cli/main.ts"), ...args]);
  return { ms: durationMs, proof: JSON.parse(stdout) };
}

async function cloneAndInstall(repo: string, fix: string, cwd: string) {
  await execa("git", ["clone", "--no-checkout", repo, cwd]);
  await execa("git", ["checkout", `${fix}^`], { cwd });
  const usual = existsSync(join(cwd, "yarn.lock"))
    ? "npx --yes yarn@1 install --ignore-scripts --ignore-engines --prefer-offline"
    : "npm install --ignore-scripts --prefer-offline --legacy-peer-deps --no-audit --no-fund";
  await execa("bash", ["-ec", values.install ?? usual], { cwd });
}

/** Docket pays neither for npx nor for coverage, so the script does not. It fails if any part does. */
function asDocketRuns(command: string): string {
  const parts = command.split("; ").map((part) =>
    part
      .replace(/\bnpx jest\b/, "jest --coverage=false")
      .replace(/^npx tap\b/, () => runners.tap.command("tap", ""))
      .replace(/\bnpx /, ""),
  );
  return `${parts.map((part) => `{ ${part}; } || failed=1`).join("\n")}\nexit $failed`;
}

/** Gives the time that its builds took. */
async function repeatRuns({ runs, testFiles }: Proof, fix: string, cwd: string): Promise<number> {
  const git = (...args: string[]) => execa("git", args, { cwd });
  const changed = (await git("diff", "--name-only", "--diff-filter=d", `${fix}^`, fix)).stdout.split("\n");
  const source = changed.filter((path) => !isTestPath(path));
  const taken = { control: [], before: testFiles, after: changed, suite: changed, "old-tests": source };
  let buildMs = 0;
  let current: string[] | undefined;
  for (const { row, command, failed } of runs) {
    if (current !== taken[row]) {
      current = taken[row];
      await git("reset", "--hard", `${fix}^`);
      if (current.length > 0) await git("checkout", fix, "--", ...current);
      const { build } = values;
      if (build) buildMs += await timed(() => execa("bash", ["-ec", build], { cwd }));
    }
    const options = { cwd, preferLocal: true, reject: false, all: true } as const;
    const { exitCode, all } = await execa("bash", ["-c", asDocketRuns(command)], options);
    // A baseline whose runs end early would not be doing the same work.
    if (failed > 0 && exitCode === 0) throw new Error(`${command} should have failed:\n${all.slice(-2000)}`);
    if (failed === 0 && exitCode !== 0)
      console.error(`${row}: ${command} exited ${exitCode}\n${all.slice(-300)}`);
  }
  return buildMs;
}

async function script(proof: Proof, repo: string, fix: string, cwd: string): Promise<number> {
  const began = performance.now();
  await cloneAndInstall(repo, fix, cwd);
  // A warm proof finds its builds in the cache, though a new head's would not be there: neither side's count.
  const buildMs = await repeatRuns(proof, fix, cwd);
  const ms = performance.now() - began - buildMs;
  await remove(cwd);
  return ms;
}

await inScratch(async (scratch) => {
  const rows: string[][] = [];
  const ratios = { first: [] as number[], next: [] as number[] };
  for (const given of positionals) {
    const [, folder = "", fix = ""] = /^(.*):(.*)$/.exec(given) ?? usage("write each fix as REPO:FIX");
    const [repo, cwd] = [resolve(folder), join(scratch, "clone")];
    await cloneAndInstall(repo, fix, cwd);
    await remove(cwd);
    const { proof } = await prove(repo, fix);

    const ms = await inTurns(Number(rounds), {
      script: () => script(proof, repo, fix, cwd),
      async first() {
        await remove(join(cacheDirectory(), "memory"));
        return (await prove(repo, fix)).ms;
      },
      next: async () => (await prove(repo, fix)).ms,
    });
    const cells = (["first", "next"] as const).flatMap((side) => {
      ratios[side].push(ms.script / ms[side]);
      return [duration(ms[side]), ratio(ms.script, ms[side])];
    });
    rows.push([given, duration(ms.script), ...cells]);
    console.error(rows.at(-1)?.join("  "));
  }
  rows.push(["Median", "", ...Object.values(ratios).flatMap((all) => ["", ratio(median(all), 1)])]);
  report(["Fix", "Script", "First proof of the base", "Faster", "A later one", "Faster"], rows);
});
