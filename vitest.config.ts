import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{app,cli,db,demo,inngest,lib}/**/*.test.ts"],
    globalSetup: "testing/postgres.ts",
    env: { DOCKET_LOG_LEVEL: "silent" },
    // Tests run real sandboxes, git and Postgres. The limit only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
  },
});
