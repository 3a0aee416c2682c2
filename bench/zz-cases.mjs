/** Whole cases on Postgres with a scripted model: Docket's own time, more workers, and memory. Name one to run only it. */
import { mkdir, mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { call, json, nextOf, purposeOf, triageOf } from "#demo/playbook.ts";
import { readLog } from "#lib/cases/log.ts";
import { startWorld } from "#testing/faults/world.ts";
import { report as bug, editFix, files, submitFix, writeFailingTest } from "#testing/library.ts";
import { duration, inScratch, inTurns, median, report, timed, usage } from "./compare.ts";

const replyMs = 2000;
const repliesInAFix = 10;
const concurrency = 2;
const fix = [
  call("search", { pattern: "abs" }),
  call("read", { path: "lib/abs.js" }),
  call("read", { path: "test/positive.test.js" }),
  writeFailingTest,
  editFix,
  submitFix,
];

async function open(directory, { delayMs, concurrency = 4, workers = 1, pollMs = 250 }) {
  await mkdir(directory, { recursive: true });
  async function script(request) {
    await sleep(delayMs);
    const fixed = {
      triage: triageOf("abs is wrong."),
      comparison: { reason: "It matches.", matches: true },
      screen: { findings: [] },
    };
    const answer = fixed[purposeOf(request)];
    return answer ? json(answer) : (nextOf(fix, request) ?? { text: "Done." });
  }
  const world = await startWorld({
    directory,
    script,
    variables: { DOCKET_CONCURRENCY: String(concurrency), DOCKET_LOG_LEVEL: "warn" },
  });
  await Promise.all(Array.from({ length: workers }, () => world.addWorker().ready));
  const settings = { ".github/docket.yml": "budget: { perDay: 10000, perMonth: 10000 }" };
  const repo = await world.github.createRepo({
    name: "library",
    files: { ...files, ...settings },
    labels: ["bug"],
  });
  let opened = 0;

  /** Opens issues at once, and waits until all their cases are at rest. */
  async function run(count, isFix = () => true) {
    const numbers = [];
    for (let at = 0; at < count; at++) {
      const issue = await repo.openIssue({
        by: "reporter",
        title: `Report ${++opened}`,
        body: `${bug.body} Seen in file${opened}.`,
      });
      if (isFix(at)) await issue.addLabel("docket");
      numbers.push(issue.number);
    }
    const resting = `select count(*)::int from cases where subject in (${numbers}) and lease_holder is null
      and status in ('ready-for-review', 'awaiting-approval') and (due_at is null or due_at > now())
      and not exists (select from deliveries where due_at is not null)`;
    while ((await world.rows(resting))[0].count < count) await sleep(pollMs);
  }
  return Object.assign(world, { run });
}

async function ownTime(folder) {
  await using world = await open(folder, { delayMs: replyMs, pollMs: 50 });
  await world.run(1);
  const rounds = [];
  while (rounds.length < 3) {
    const before = world.model.requests.length;
    const whole = await timed(() => world.run(1));
    const [{ id }] = await world.rows("select max(id) as id from cases");
    const { proof } = (await readLog(world.db, Number(id))).find(({ type }) => type === "proved");
    const [model, project] = [(world.model.requests.length - before) * replyMs, proof.timings.testMs];
    rounds.push({ whole, model, project, own: whole - model - project });
  }
  const [whole, model, project, own] = Object.keys(rounds[0]).map((key) =>
    median(rounds.map((round) => round[key])),
  );
  report(
    ["A warm case", "Model", "Project's commands", "Docket and the stand-in GitHub", "Share"],
    [[...[whole, model, project, own].map(duration), `${((100 * own) / whole).toFixed(1)}%`]],
  );
}

/**
 * Cases a minute while every place stays full: as one case ends, another is reported. The places begin
 * evenly spread over a case's length. Each one's second case is timed, with all the others still at work.
 */
async function sustained(folder, workers) {
  await using world = await open(await mkdtemp(join(folder, "run-")), {
    delayMs: replyMs,
    concurrency,
    workers,
  });
  const places = concurrency * workers;
  const rates = Array.from({ length: places }, async (_, place) => {
    await sleep((place / places) * repliesInAFix * replyMs);
    await world.run(1);
    const ms = await timed(() => world.run(1));
    // This one only keeps the place full, and ends with the database.
    world.run(1).catch(() => {});
    return 60_000 / ms;
  });
  return (await Promise.all(rates)).reduce((sum, rate) => sum + rate);
}

function reportRates(name, { one, four }) {
  report(
    [`Cases a minute, ${concurrency} at a time in each worker`, "One worker", "Four", "Ratio"],
    [[name, one.toFixed(1), four.toFixed(1), `${(four / one).toFixed(1)}×`]],
  );
}

async function workers(folder) {
  const sides = { one: () => sustained(folder, 1), four: () => sustained(folder, 4) };
  reportRates("Fixes, in a steady stream", await inTurns(1, sides));
}

/** The worst case for workers that share their cores: all the proofs come at the same moment. */
async function burst(folder) {
  await using one = await open(join(folder, "one"), { delayMs: replyMs, concurrency });
  await using four = await open(join(folder, "four"), { delayMs: replyMs, concurrency, workers: 4 });
  await Promise.all([one.run(1), four.run(1)]);
  const perMinute = (world) => async () => {
    const count = concurrency * world.workers.length;
    return (60_000 * count) / (await timed(() => world.run(count)));
  };
  reportRates(
    "Fixes, all reported at once",
    await inTurns(3, { one: perMinute(one), four: perMinute(four) }),
  );
}

async function memory(folder) {
  // Side by side, since no time is measured.
  const runs = await Promise.all(
    ["one", "two", "three"].map(async (name) => {
      await using world = await open(join(folder, name), { delayMs: 0 });
      const sizes = [];
      while (sizes.length < 10) {
        await world.run(100, (at) => at % 50 === 0);
        sizes.push(await world.workers[0].memory());
      }
      return { early: sizes[0], late: sizes[9] };
    }),
  );
  const mebibytes = (when, key) => `${Math.round(median(runs.map((run) => run[when][key])) / 2 ** 20)} MiB`;
  report(
    ["A worker's memory; one case in 50 is a fix", "After 100 cases", "After 1,000", "Ratio"],
    ["rss", "heapUsed"].map((key) => [
      key,
      mebibytes("early", key),
      mebibytes("late", key),
      `${median(runs.map(({ early, late }) => late[key] / early[key])).toFixed(2)}×`,
    ]),
  );
}

const parts = { "own-time": ownTime, workers, memory, burst };
const named = process.argv.slice(2);
if (named.some((name) => !Object.hasOwn(parts, name)))
  usage(`node bench/cases.ts [${Object.keys(parts).join(" | ")}]...`);
for (const name of named.length ? named : ["own-time", "workers", "memory"]) await inScratch(parts[name]);
