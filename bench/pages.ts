/** Whether the board, the inbox and the costs slow down as cases pile up. Times are for the whole served page. */
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { mostKeptMs } from "#lib/views/cache.ts";
import { duration, inScratch, inTurns, report, timed } from "./compare.ts";
import { makeCases } from "./made-cases.ts";
import { type Served, serve } from "./served.ts";

const pages = [
  { name: "Board, not cached", path: "/", shows: "loses its value", pauseMs: mostKeptMs + 50 },
  { name: "Inbox", path: "/console", shows: "loses its value", pauseMs: 0 },
  { name: "Costs", path: "/console/costs", shows: "made-up/large", pauseMs: 0 },
];

await inScratch(async (folder) => {
  await using few = await serve(join(folder, "few"), (db) => makeCases(db, 500));
  await using many = await serve(join(folder, "many"), (db) => makeCases(db, 50_000));

  const rows: string[][] = [];
  for (const { name, path, shows, pauseMs } of pages) {
    async function load(served: Served) {
      if (!(await served.read(path)).includes(shows)) throw new Error(`${path} does not show "${shows}".`);
    }
    for (let round = 0; round < 20; round++) await Promise.all([load(few), load(many)]);
    const side = (served: Served) => () => sleep(pauseMs / 2).then(() => timed(() => load(served)));
    await sleep(pauseMs);
    const ms = await inTurns(pauseMs ? 11 : 31, { few: side(few), many: side(many) });
    rows.push([name, duration(ms.few), duration(ms.many), `${(ms.many / ms.few).toFixed(2)}×`]);
  }
  report(["Page", "500 cases", "50,000 cases", "Ratio"], rows);
});
