/** What the browser tests and the screenshot script share. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { LaunchOptions, Page } from "@playwright/test";

const folders = process.env.PATH?.split(delimiter) ?? [];

/** The Chromium on PATH. Without one, Playwright looks for its own. */
export const launchOptions: LaunchOptions = {
  executablePath: ["chromium", "chromium-browser"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path)),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
};

/** Goes through the stand-in GitHub's OAuth pages, and ends on `address`. */
export async function signIn(page: Page, address: string, login: string): Promise<void> {
  await page.goto(address);
  await page.getByRole("button", { name: "Sign in with GitHub" }).click();
  await page.getByRole("button", { name: login, exact: true }).click();
  await page.waitForURL(address);
}
