/** `docket bisect`, against `git bisect run` with an install at each step. */
import { basename, join, resolve } from "node:path";
import { execa } from "execa";
import { z } from "zod";
import { remove } from "#lib/sandbox/files.ts";
import { duration, inScratch, inTurns, ratio, report, timed, usage } from "./compare.ts";

const missing = () => usage("node bench/bisect.ts REPO GOOD BAD SCRIPT.js [INSTALL]");
const [given = missing(), good = missing(), bad = missing(), file = missing(), install = "npm install"] =
  process.argv.slice(2);
const [repo, script] = [resolve(given), resolve(file)];
const run = `node ${basename(script)}`;

await inScratch(async (scratch) => {
  const culprits = new Set<string | null>();

  /** Keeps `node_modules` from step to step, as a person would. Its installs are not sandboxed. */
  async function gitBisect() {
    const cwd = join(scratch, "clone");
    const env = {
      npm_config_cache: join(scratch, "npm"),
      npm_config_ignore_scripts: "true",
      npm_config_audit: "false",
    };
    const step = `(${install}) >/dev/null 2>&1 && { cp "$1" .; ${run}; code=$?; } || code=125; git reset --quiet --hard; exit $code`;
    const ends = await execa("git", ["-C", repo, "rev-parse", `${bad}^{commit}`, `${good}^{commit}`], {
      lines: true,
    });
    await execa("git", ["clone", repo, cwd]);
    const ms = await timed(async () => {
      await execa("git", ["bisect", "start", ...ends.stdout], { cwd });
      const { stdout } = await execa("git", ["bisect", "run", "bash", "-c", step, "bash", script], {
        cwd,
        env,
      });
      culprits.add(/^(\w+) is the first '?bad/m.exec(stdout)?.[1] ?? null);
    });
    await remove(cwd);
    return ms;
  }

  const docket = () =>
    timed(async () => {
      const options = Object.entries({ repo, good, bad, run, install, add: script }).flatMap(
        ([name, value]) => [`--${name}`, value],
      );
      const env = { DOCKET_DATA_DIR: join(scratch, "data") };
      const { stdout } = await execa(
        "node",
        [join(import.meta.dirname, "../cli/main.ts"), "bisect", "--json", ...options],
        { env },
      );
      culprits.add(z.object({ culprit: z.string().nullable() }).parse(JSON.parse(stdout)).culprit);
    });

  const rows = [];
  for (const [caches, rounds] of Object.entries({ "Both caches empty": 1, "Both caches warm": 3 })) {
    const ms = await inTurns(rounds, { gitBisect, docket });
    rows.push([caches, duration(ms.gitBisect), duration(ms.docket), ratio(ms.gitBisect, ms.docket)]);
  }
  if (culprits.size > 1) throw new Error(`The two disagree: ${[...culprits].join(", ")}`);
  report(["", "`git bisect run`", "`docket bisect`", "Faster"], rows);
  console.log(`Both found ${[...culprits]}`);
});
