/** Makes the images in docs/images from the demo. Run `next build` first. */
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, expect } from "@playwright/test";
import { z } from "zod";
import { samples } from "#demo/samples.ts";
import { launchOptions, signIn } from "../e2e/browser.ts";
import { runDocket } from "../e2e/server.ts";

const image = (name: string) => join(import.meta.dirname, "../docs/images", `${name}.png`);
const board = z.object({ cases: z.array(z.object({ group: z.string() })) });

const demo = await runDocket("demo", { DOCKET_DATA_DIR: join(tmpdir(), "docket-screenshots") });
try {
  // The pull request goes through CI and a review, so it is the last to settle.
  async function isSettled() {
    const { cases } = board.parse(await (await fetch(`${demo.url}/api/cases`)).json());
    const groups = cases.map(({ group }) => group);
    return groups.includes("ready-for-review") && !groups.includes("working");
  }
  await expect.poll(isSettled, { timeout: 900_000 }).toBe(true);

  await using browser = await chromium.launch(launchOptions);
  const page = await browser.newPage({ viewport: { width: 1200, height: 640 } });
  await page.goto(demo.url);
  await page.screenshot({ path: image("board") });

  await signIn(page, `${demo.url}/console`, "maintainer");
  await page.screenshot({ path: image("console") });

  await page.setViewportSize({ width: 1200, height: 1200 });
  await page.getByRole("link", { name: samples[0]?.title }).click();
  await page.getByRole("heading", { name: "Proof" }).waitFor();
  await page.screenshot({ path: image("case") });
} finally {
  await demo.stop();
}
