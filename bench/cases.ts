/** Whole cases on Postgres with a scripted model: Docket's own time, more workers, and memory. Name one to run only it. */
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { call, json, nextOf, purposeOf, triageOf } from "#demo/playbook.ts";
import { readLog } from "#lib/cases/log.ts";
import { startWorld } from "#testing/faults/world.ts";
import { report as bug, editFix, files, submitFix, writeFailingTest } from "#testing/library.ts";
import { duration, inScratch, inTurns, median, report, timed } from "./compare.ts";

const replyMs = 2000;
const fix = [
  call("search", { pattern: "abs" }),
  call("read", { path: "lib/abs.js" }),
  call("read", { path: "test/positive.test.js" }),
  writeFailingTest,
  editFix,
  submitFix,
];

async function open(directory, { delayMs, concurrency = 4 }) {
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
  await world.addWorker().ready;
  const settings = { ".github/docket.yml": "budget: { perDay: 10000, perMonth: 10000 }" };
  const repo = await world.github.createRepo({
    name: "library",
    files: { ...files, ...settings },
    labels: ["bug"],
  });
  let opened = 0;

  /** Opens issues at once, and waits until all their cases are at rest. */
  async function run(count, isFix = () => true) {
    const first = repo.issues.at(-1)?.number ?? 0;
    for (let at = 0; at < count; at++) {
      const issue = await repo.openIssue({
        by: "reporter",
        title: `Report ${++opened}`,
        body: `${bug.body} Seen in file${opened}.`,
      });
      if (isFix(at)) await issue.addLabel("docket");
    }
    const resting = `select count(*)::int from cases where subject > ${first} and lease_holder is null
      and status in ('ready-for-review', 'awaiting-approval') and (due_at is null or due_at > now())
      and not exists (select from deliveries where due_at is not null)`;
    while ((await world.rows(resting))[0].count < count) await sleep(50);
  }
  return Object.assign(world, { run });
}

async function ownTime(folder) {
  await using world = await open(folder, { delayMs: replyMs });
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

async function workers(folder) {
  const concurrency = 2;
  await using one = await open(join(folder, "one"), { delayMs: replyMs, concurrency });
  await using four = await open(join(folder, "four"), { delayMs: replyMs, concurrency });
  await Promise.all([1, 2, 3].map(() => four.addWorker().ready));
  await Promise.all([one.run(1), four.run(1)]);
  const perMinute = (world) => async () => {
    const count = concurrency * world.workers.length;
    return (60_000 * count) / (await timed(() => world.run(count)));
  };
  const rate = await inTurns(3, { one: perMinute(one), four: perMinute(four) });
  report(
    [`Cases a minute, ${concurrency} at a time in each worker`, "One worker", "Four", "Ratio"],
    [["Fixes", rate.one.toFixed(1), rate.four.toFixed(1), `${(rate.four / rate.one).toFixed(1)}×`]],
  );
}

async function memory(folder) {
  await using world = await open(folder, { delayMs: 0 });
  const sizes = [];
  for (let hundreds = 1; hundreds <= 10; hundreds++) {
    await world.run(100, (at) => at % 50 === 0);
    sizes.push(await world.workers[0].memory());
  }
  const megabytes = (bytes) => `${Math.round(bytes / 2 ** 20)} MiB`;
  report(
    ["A worker's memory; one case in 50 is a fix", "After 100 cases", "After 1,000", "Ratio"],
    ["rss", "heapUsed"].map((key) => [
      key,
      megabytes(sizes[0][key]),
      megabytes(sizes[9][key]),
      `${(sizes[9][key] / sizes[0][key]).toFixed(2)}×`,
    ]),
  );
}

for (const [name, measure] of Object.entries({ "own-time": ownTime, workers, memory })) {
  if ([name, undefined].includes(process.argv[2])) await inScratch(measure);
}
