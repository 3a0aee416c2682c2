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
  async function settledCases() {
    const { cases } = board.parse(await (await fetch(`${demo.url}/api/cases`)).json());
    return cases.filter(({ group }) => group !== "working").length;
  }
  await expect.poll(settledCases, { timeout: 600_000 }).toBe(samples.length);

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
