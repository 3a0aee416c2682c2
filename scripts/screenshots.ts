/**
 * Makes the images in docs/images from the demo. Run `next build` first. Given a folder, it also puts every page
 * there at 375 px and 1440 px, for a look after a change.
 */
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, expect } from "@playwright/test";
import { z } from "zod";
import { launchOptions, signIn } from "../e2e/browser.ts";
import { runDocket } from "../e2e/server.ts";

const [, , reviewFolder] = process.argv;
const images = join(import.meta.dirname, "../docs/images");
const board = z.object({ cases: z.array(z.object({ id: z.number(), group: z.string() })) });

/** The docs' images, with their heights. */
const heights: Record<string, number> = {
  board: 640,
  "public-case": 680,
  inbox: 950,
  case: 1100,
  costs: 760,
  operations: 760,
};

const demo = await runDocket("demo", { DOCKET_DATA_DIR: join(tmpdir(), "docket-screenshots") });
try {
  // The pull request goes through CI and a review, so it is the last to settle.
  async function readyCase() {
    const { cases } = board.parse(await (await fetch(`${demo.url}/api/cases`)).json());
    if (cases.some(({ group }) => group === "working")) return;
    return cases.find(({ group }) => group === "ready-for-review")?.id;
  }
  await expect.poll(readyCase, { timeout: 900_000 }).toBeDefined();
  const id = await readyCase();

  await using browser = await chromium.launch(launchOptions);
  const page = await browser.newPage();
  await signIn(page, `${demo.url}/console/repositories`, "maintainer");
  const repository = await page.getByRole("link", { name: "demo-org/minimist" }).getAttribute("href");
  const lists = ["cases", "backlog", "costs", "outcomes", "repositories", "audit", "tokens", "operations"];
  const paths = {
    board: "/",
    "public-case": `/cases/${id}`,
    inbox: "/console",
    case: `/console/cases/${id}`,
    changes: `/console/cases/${id}/changes`,
    repository,
    ...Object.fromEntries(lists.map((name) => [name, `/console/${name}`])),
  };

  for (const [name, path] of Object.entries(paths)) {
    await page.goto(demo.url + path);
    const height = heights[name];
    if (height) {
      await page.emulateMedia({ colorScheme: "light" });
      await page.setViewportSize({ width: 1280, height });
      await page.screenshot({ path: join(images, `${name}.png`) });
    }
    if (!reviewFolder) continue;
    for (const [width, colorScheme] of [
      [1440, "light"],
      [375, "dark"],
    ] as const) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 600 });
      await page.screenshot({ path: join(reviewFolder, `${name}-${width}.png`), fullPage: true });
    }
  }
} finally {
  await demo.stop();
}
