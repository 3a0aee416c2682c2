/** How soon Chromium paints a case with a long transcript, and one with a short one. */
import { chromium } from "@playwright/test";
import { addEntries, resultEntry } from "#lib/author/transcript.ts";
import { launchOptions } from "../e2e/browser.ts";
import { duration, inScratch, inTurns, report } from "./compare.ts";
import { makeCases } from "./made-cases.ts";
import { serve } from "./served.ts";

const lengths = [50, 5000];

/** Two messages: a thought with a command, and the command's 2 kB of output. */
function turn(n: number) {
  const call = {
    type: "tool-call",
    toolCallId: `${n}`,
    toolName: "bash",
    input: { command: `npm test -- ${n}` },
  } as const;
  const thought = {
    type: "text",
    text: `Step ${n}: the parser drops the value, so I will run its tests.`,
  } as const;
  return [
    { message: { role: "assistant" as const, content: [thought, call] } },
    resultEntry(call, `ok ${n} keeps a value\n`.repeat(100)),
  ];
}

await inScratch(async (folder) => {
  await using docket = await serve(folder, async (db) => {
    await makeCases(db, lengths.length);
    for (const [place, length] of lengths.entries()) {
      const entries = Array.from({ length: length / 2 }, (_, n) => turn(n)).flat();
      await addEntries(db, { caseId: place + 1, runId: 1 }, entries);
    }
  });
  await using browser = await chromium.launch(launchOptions);
  const page = await browser.newPage({ storageState: docket.session });

  const until = (mark: "paint" | "load", place: number) => async () => {
    await page.goto("about:blank");
    await page.goto(`${docket.url}/console/cases/${place + 1}`);
    await page.getByText(`Step ${(lengths[place] ?? 0) / 2 - 1}:`).waitFor();
    const paint = await page.waitForFunction(
      () => performance.getEntriesByName("first-contentful-paint")[0]?.startTime,
    );
    if (mark === "paint") return Number(await paint.jsonValue());
    return page.evaluate(() => performance.getEntriesByType("navigation")[0]?.duration ?? Number.NaN);
  };

  const rows: string[][] = [];
  for (const [mark, name] of [
    ["paint", "First contentful paint"],
    ["load", "Load event"],
  ] as const) {
    const sides = { short: until(mark, 0), long: until(mark, 1) };
    await inTurns(3, sides);
    const ms = await inTurns(15, sides);
    rows.push([name, duration(ms.short), duration(ms.long), `${(ms.long / ms.short).toFixed(2)}×`]);
  }
  report(["Until", "50 messages", "5,000 messages", "Ratio"], rows);
});
