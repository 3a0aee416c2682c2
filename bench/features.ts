/**
 * Every page, every reading route and the commands that need no project, on a small installation and on one that
 * is SCALE times as large. Times are CPU time: the server's main thread for a request, and the whole of a command.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { readEnv } from "#lib/config/env.ts";
import { applyRetention } from "#lib/data/retention.ts";
import { createDocket, openDatabase } from "#lib/runtime.ts";
import { mostKeptMs } from "#lib/views/cache.ts";
import { duration, inScratch, inTurns, report, usage } from "./compare.ts";
import { makeInstallation } from "./made-installation.ts";
import { readTexts } from "./made-issues.ts";
import { serve } from "./served.ts";

const largeScale = Number(process.argv[2] ?? 10);
if (!Number.isInteger(largeScale) || largeScale < 2) usage("node bench/features.ts [SCALE]");

const cachedPaths = ["/cases/1", "/api/cases"];
const paths = `/?q=flag-49 /api/health /console /console?need=approval /console/cases /console/cases?q=nothing
  /console/cases/1 /console/cases/1/changes /console/cases/2 /console/backlog?repo=REPO_NAME /console/costs
  /console/outcomes /console/repositories /console/repositories/REPO_ID /console/audit /console/tokens
  /console/operations /console/operations?deliveries=failed /api/ops/inbox /api/ops/cases /api/ops/cases/1
  /api/ops/cases/1/patches/1 /api/ops/costs /api/ops/costs.csv /api/ops/outcomes /api/ops/repositories
  /api/ops/repositories/REPO_ID/backlog /api/ops/audit /api/ops/operations`.split(/\s+/);

const serverMs = (pid: string) => Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8"), 10) / 1e6;

/** Of the children that have ended, in ticks of 10 ms. */
function childrenMs(): number {
  const [user = 0, system = 0] =
    readFileSync("/proc/self/stat", "utf8").split(") ")[1]?.split(" ").slice(13).map(Number) ?? [];
  return (user + system) * 10;
}

async function spent(clock: () => number, work: () => Promise<unknown>): Promise<number> {
  const began = clock();
  await work();
  return clock() - began;
}

function writeInputs(folder: string, scale: number): void {
  const texts = readTexts([]);
  const issues = Array.from({ length: 500 * scale + 1 }, (_, at) => ({
    ...texts[at % texts.length],
    number: at + 1,
  }));
  writeFileSync(join(folder, "new.json"), JSON.stringify(issues.splice(-1)));
  writeFileSync(join(folder, "history.json"), JSON.stringify(issues));
  const lines = issues.flatMap(({ title }) => [`+// ${JSON.stringify(title)}\n`, "+const kept = true;\n"]);
  const heading = `diff --git a/a.js b/a.js\n--- a/a.js\n+++ b/a.js\n@@ -0,0 +1,${lines.length} @@\n`;
  writeFileSync(join(folder, "change.diff"), heading + lines.join("").replace(/[^\n -~]/g, ""));
}

async function install(folder: string, scale: number) {
  let repositoryId = 0;
  const names = Array.from({ length: 2 * scale }, (_, at) => `project-${at}`);
  const served = await serve(folder, async (db) => (repositoryId = await makeInstallation(db, scale)), names);
  writeInputs(folder, scale);
  const pid = readFileSync(join(served.settings.DOCKET_DATA_DIR, "docket.pid"), "utf8");
  const { repo } = JSON.parse(await served.read(`/api/ops/repositories/${repositoryId}`));
  const named = (text: string) => text.replace("REPO_ID", String(repositoryId)).replace("REPO_NAME", repo);

  async function post(path: string, fields = {}) {
    const headers = { cookie: served.cookie, "content-type": "application/json" };
    const response = await fetch(served.url + named(path), {
      method: "POST",
      headers,
      body: JSON.stringify(fields),
    });
    if (!response.ok) throw new Error(`${path} answered ${await response.text()}`);
    return response.json();
  }
  const { token } = await post("/api/ops/tokens", { name: "bench" });
  const variables = { ...served.settings, DOCKET_URL: served.url, DOCKET_TOKEN: token.secret };
  const main = join(import.meta.dirname, "../dist/docket.js");
  const inServer = (work: () => Promise<unknown>) => spent(() => serverMs(pid), work);
  const inCommand = (line: string, more = {}) =>
    spent(childrenMs, () =>
      execa(process.execPath, [main, ...named(line).split(" ")], {
        cwd: folder,
        env: { ...variables, ...more },
        stdout: "ignore",
      }),
    );
  const restored = { DOCKET_DATA_DIR: join(folder, "restored") };

  return {
    [Symbol.asyncDispose]: served[Symbol.asyncDispose],
    get: (path: string) => inServer(() => served.read(named(path))),
    post: (path: string, fields: object) => inServer(() => post(path, fields)),
    /** With what the server does for it. */
    async command(line: string) {
      let own = 0;
      return (await inServer(async () => (own = await inCommand(line)))) + own;
    },
    inCopy: (line: string) => inCommand(line, restored),
    async retention() {
      const env = readEnv({ ...restored, DOCKET_RETENTION_DAYS: "1" });
      const { db, close } = await openDatabase(env);
      const docket = createDocket(env, db, async () => {});
      return spent(
        () => serverMs("self"),
        () => applyRetention(docket),
      ).finally(close);
    },
  };
}

type Side = Awaited<ReturnType<typeof install>>;

await inScratch(async (folder) => {
  await using small = await install(join(folder, "small"), 1);
  await using large = await install(join(folder, "large"), largeScale);

  const rows: string[][] = [];
  async function measure(name: string, rounds: number, work: (side: Side) => Promise<number>) {
    const ms = await inTurns(rounds, { small: () => work(small), large: () => work(large) });
    rows.push([name, duration(ms.small), duration(ms.large), `${(ms.large / ms.small).toFixed(1)}×`]);
    console.error(`Measured ${rows.at(-1)?.join("  ")}`);
  }

  for (const path of cachedPaths)
    await measure(`\`${path}\`, not cached`, 3, (side) => sleep(mostKeptMs / 2).then(() => side.get(path)));
  for (const path of paths) await measure(`\`${path}\``, 3, (side) => side.get(path));
  for (const [path, fields] of [
    ["/api/ops/repositories/REPO_ID/pause", {}],
    ["/api/ops/cases/1/message", { body: "Go on." }],
    ["/api/ops/cases/1/cancel", {}],
    ["/api/ops/repositories/REPO_ID/backlog/decide", { decision: "apply-all" }],
  ] as const)
    await measure(`\`POST ${path}\``, 1, (side) => side.post(path, fields));
  await measure("The backlog, just after that", 1, (side) =>
    side.get("/api/ops/repositories/REPO_ID/backlog"),
  );
  for (const line of [
    "cases list",
    "cases show REPO_NAME#1",
    "cases follow 1",
    "screen --patch change.diff",
    "triage --history history.json --issues new.json",
    "triage --issues history.json",
    "backup backup.gz",
  ])
    await measure(`\`docket ${line}\``, 1, (side) => side.command(line));
  await measure("`docket restore`", 1, (side) => side.inCopy("restore backup.gz"));
  await measure("One run of the retention", 1, (side) => side.retention());
  await measure("`docket forget`", 1, (side) => side.inCopy("forget REPO_NAME --yes"));
  report(["Feature", "Small", `${largeScale} times as large`, "Ratio"], rows);
});
