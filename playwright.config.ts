import { defineConfig } from "@playwright/test";
import { launchOptions } from "./e2e/browser.ts";

export default defineConfig({
  testDir: "e2e",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  // Tests wait for real sandboxes. The limits only catch a hang.
  timeout: 600_000,
  expect: { timeout: 180_000 },
  use: { launchOptions, actionTimeout: 60_000, screenshot: "only-on-failure" },
});
