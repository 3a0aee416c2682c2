/**
 * A warm `docket prove`, against a script that clones, installs from its package manager's warm cache
 * and makes the same test runs. That script has no sandbox: give it only repositories that you trust.
 */
import { existsSync, readFileSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { basename, join } from "node:path";
import { execa } from "execa";
import { z } from "zod";
import { runners } from "#lib/proof/runners/runners.ts";
import { isTestPath } from "#lib/proof/test-paths.ts";
import type { Proof } from "#lib/proof/types.ts";
import { remove } from "#lib/sandbox/files.ts";
import { duration, inScratch, inTurns, median, ratio, report, timed, usage } from "./compare.ts";

/** `install` and `build` are for the script alone. Docket finds its own. */
const fixSchema = z.strictObject({
  repo: z.string(),
  fix: z.string(),
  env: z.string().optional(),
  install: z.string().optional(),
  build: z.string().optional(),
});
type Fix = z.infer<typeof fixSchema>;

const [list = usage("node bench/proof.ts FIXES.json [ROUNDS]"), rounds = 3] = process.argv.slice(2);
const fixes = z.array(fixSchema).parse(JSON.parse(readFileSync(list, "utf8")));

async function prove({ repo, fix, env }: Fix, ...more: string[]): Promise<{ ms: number; proof: Proof }> {
  const args = ["--repo", repo, "--base", `${fix}^`, "--head", fix, ...(env ? ["--env", env] : []), ...more];
  const cli = join(import.meta.dirname, "../dist/docket.js");
  const { stdout, durationMs } = await execa("node", [cli, "prove", "--json", "--expect", "proven", ...args]);
  return { ms: durationMs, proof: JSON.parse(stdout) };
}

async function cloneAndInstall({ repo, fix, install }: Fix, cwd: string) {
  await execa("git", ["clone", "--no-checkout", repo, cwd]);
  await execa("git", ["checkout", `${fix}^`], { cwd });
  const usual = existsSync(join(cwd, "yarn.lock"))
    ? "npx --yes yarn@1 install --ignore-scripts --ignore-engines --prefer-offline"
    : "npm install --ignore-scripts --prefer-offline --legacy-peer-deps --no-audit --no-fund";
  await execa("bash", ["-ec", install ?? usual], { cwd });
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
async function repeatRuns({ runs, testFiles }: Proof, { fix, build }: Fix, cwd: string): Promise<number> {
  // The runs share their caches with each other, but not with an earlier clone's.
  const env = { TMPDIR: await mkdtemp(`${cwd}-`) };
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
      if (build) buildMs += await timed(() => execa("bash", ["-ec", build], { cwd }));
    }
    const options = { cwd, env, preferLocal: true, reject: false, all: true } as const;
    const { exitCode, all } = await execa("bash", ["-c", asDocketRuns(command)], options);
    // A baseline whose runs end early would not be doing the same work.
    if (failed > 0 && exitCode === 0) throw new Error(`${command} should have failed:\n${all.slice(-2000)}`);
    if (failed === 0 && exitCode !== 0)
      console.error(`${row}: ${command} exited ${exitCode}\n${all.slice(-300)}`);
  }
  return buildMs;
}

async function script(proof: Proof, fix: Fix, cwd: string): Promise<number> {
  const began = performance.now();
  await cloneAndInstall(fix, cwd);
  // A warm proof finds its builds in the cache, though a new head's would not be there: neither side's count.
  const buildMs = await repeatRuns(proof, fix, cwd);
  const ms = performance.now() - began - buildMs;
  await remove(cwd);
  return ms;
}

await inScratch(async (scratch) => {
  const rows: string[][] = [];
  const ratios = { first: [] as number[], next: [] as number[] };
  const cwd = join(scratch, "clone");
  for (const fix of fixes) {
    await cloneAndInstall(fix, cwd);
    await remove(cwd);
    const { proof } = await prove(fix);

    const ms = await inTurns(Number(rounds), {
      script: () => script(proof, fix, cwd),
      // A control is reused only under the same time limit.
      first: async () => (await prove(fix, "--timeout", `${600 + Math.random()}`)).ms,
      next: async () => (await prove(fix)).ms,
    });
    const cells = (["first", "next"] as const).flatMap((side) => {
      ratios[side].push(ms.script / ms[side]);
      return [duration(ms[side]), ratio(ms.script, ms[side])];
    });
    rows.push([`${basename(fix.repo)} ${fix.fix}`, duration(ms.script), ...cells]);
    console.error(rows.at(-1)?.join("  "));
  }
  rows.push(["Median", "", ...Object.values(ratios).flatMap((all) => ["", ratio(median(all), 1)])]);
  report(["Fix", "Script", "First proof of the base", "Faster", "A later one", "Faster"], rows);
});
