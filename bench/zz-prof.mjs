import { mkdir } from "node:fs/promises";
import { readFileSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { call, json, nextOf, purposeOf, triageOf } from "#demo/playbook.ts";
import { startWorld } from "#testing/faults/world.ts";
import { report as bug, editFix, files, submitFix, writeFailingTest } from "#testing/library.ts";
import { inScratch } from "./compare.ts";
import { execSync } from "node:child_process";
const fix = [call("search", { pattern: "abs" }),call("read", { path: "lib/abs.js" }),call("read", { path: "test/positive.test.js" }),writeFailingTest,editFix,submitFix];
const stat = (pid) => { try { const f = readFileSync(`/proc/${pid}/stat`,"utf8").split(") ")[1].split(" "); return {ppid:+f[1], self:(+f[11]+ +f[12])*10, kids:(+f[13]+ +f[14])*10}; } catch { return {self:0,kids:0} } };
const kidsOf = (p) => readdirSync("/proc").filter(x=>/^\d+$/.test(x) && stat(x).ppid==p);
await inScratch(async (directory) => {
  async function script(request) {
    const a = {triage: triageOf("abs is wrong."),comparison: { reason: "It matches.", matches: true },screen: { findings: [] }}[purposeOf(request)];
    return a ? json(a) : (nextOf(fix, request) ?? { text: "Done." });
  }
  await using world = await startWorld({ directory, script, variables: { DOCKET_CONCURRENCY: "2", DOCKET_LOG_LEVEL: "warn", NODE_OPTIONS: process.env.WOPT ?? "" } });
  await world.addWorker().ready;
  const repo = await world.github.createRepo({ name: "library", files: { ...files, ".github/docket.yml": "budget: { perDay: 10000, perMonth: 10000 }" }, labels: ["bug"] });
  let opened = 0;
  async function run(count, isFix = () => true) {
    const first = repo.issues.at(-1)?.number ?? 0;
    for (let at = 0; at < count; at++) {
      const issue = await repo.openIssue({ by: "reporter", title: `Report ${++opened}`, body: `${bug.body} Seen in file${opened}.` });
      if (isFix(at)) await issue.addLabel("docket");
    }
    const resting = `select count(*)::int from cases where subject > ${first} and lease_holder is null and status in ('ready-for-review', 'awaiting-approval') and (due_at is null or due_at > now()) and not exists (select from deliveries where due_at is not null)`;
    while ((await world.rows(resting))[0].count < count) await sleep(300);
  }
  const w = kidsOf(process.pid).find(p=>readFileSync(`/proc/${p}/cmdline`,"utf8").includes("worker.mjs"));
  const pg = stat((await world.rows("select pg_backend_pid() p"))[0].p).ppid;
  if (process.argv[2]==="mem") {
    for (let h=1;h<=+process.argv[3];h++){ await run(100, at=>at%50===0); const m = await world.workers[0].memory(); console.log(h, JSON.stringify(Object.fromEntries(Object.entries(m).map(([k,v])=>[k,Math.round(v/2**20)]))), stat(w).self, execSync(`grep -E 'Rss(Anon|File)' /proc/${w}/status | xargs; grep -A4 '\\[heap\\]' /proc/${w}/smaps | grep Rss|xargs`).toString().replace(/\n/g," ")); if (process.env.SNAP && (h==1||h==+process.argv[3])) {process.kill(+w,"SIGUSR2"); await sleep(8000);} }
    return;
  }
  await run(1);
  const snap = () => ({ worker: stat(w).self, workerKids: stat(w).kids, bench: stat(process.pid).self, benchKids: stat(process.pid).kids, pg: stat(pg).self+stat(pg).kids+kidsOf(pg).reduce((s,p)=>s+stat(p).self,0), gh: world.github.requests.length, wall: Date.now() });
  let a = snap(); const n=1;
  await run(n); let b = snap();
  console.log(Object.fromEntries(Object.keys(a).map(k=>[k,Math.round((b[k]-a[k])/n)])));
  if (process.env.TRACE) {
  await world.rows("alter system set log_statement='all'"); await world.rows("select pg_reload_conf()");
  const g = world.github.requests.length;
  await run(1);
  console.log(world.github.requests.slice(g).map(r=>r.method+" "+r.path).join("\n"));
  execSync(`cp ${(await world.rows("show data_directory"))[0].data_directory}/../log /tmp/perf/pg.log`);
  }
  if (process.env.WOPT) { world.workers[0].kill = async()=>{}; process.kill(+w,"SIGUSR2"); await sleep(2500); }
});
