import { sql } from "drizzle-orm";
import { execa } from "execa";
import { expect, onTestFinished } from "vitest";
import { startLinear } from "#demo/linear.ts";
import { readEnv } from "#lib/config/env.ts";
import { createDocket } from "#lib/runtime.ts";
import { test } from "#testing/docket.ts";
import { diagnose } from "./doctor.ts";
import { recordHeartbeat } from "./heartbeat.ts";

const byName = (checks) =>
  Object.fromEntries(checks.map(({ name, status, hint }) => [name, `${status}: ${hint}`]));

const examine = async ({ db }, variables) =>
  byName(await diagnose(createDocket(readEnv(variables), db, async () => {})));

test("a sound Docket passes, and what is switched off is only mentioned", async ({
  docket,
  variables,
  repo: _,
  model,
}) => {
  const linear = await startLinear();
  onTestFinished(linear.close);
  await recordHeartbeat(docket);
  const more = { ...linear.env, DOCKET_LINEAR_REPOS: "demo-org/*", AUTH_SECRET: "a long random text" };
  const checks = await examine(docket, { ...variables, ...more });

  expect(Object.entries(checks).map(([name, text]) => `${name} ${text.split(":")[0]}`)).toEqual([
    "database ok",
    "migrations ok",
    "github app ok",
    "permissions ok",
    "installations ok",
    "webhook ok",
    "sign-in ok",
    "jobs ok",
    "model ok",
    "linear ok",
    "notion info",
    "retention info",
    "sandbox ok",
  ]);
  expect(checks.sandbox).toMatch(/git version .* node v/);
  expect(model.requests.map((body) => JSON.parse(body).max_tokens)).toEqual([16]);
  expect(await docket.sandboxes.list()).toEqual([]);
});

test("each fault is named with what to do, and no secret", async ({
  docket,
  variables,
  repo,
  github,
  model,
}) => {
  const key = "a-key-that-is-refused";
  model.comparison = { status: 401, message: `Incorrect API key: ${key}` };
  github.setAppPermissions({ checks: null, contents: "read" });
  github.unsubscribe("issue_comment");
  docket.env.GITHUB_WEBHOOK_SECRET = "another";
  await repo.openIssue({ by: "reporter", title: "Refused" });
  await recordHeartbeat(docket);
  await docket.db.execute(
    sql`update marks set at = at - interval '1 hour'; update drizzle.__drizzle_migrations set hash = ''`,
  );

  const more = {
    DOCKET_MODEL_API_KEY: key,
    DOCKET_NOTION_REPOS: "demo-org/*",
    DOCKET_RETENTION_DAYS: "a month",
  };
  expect(await examine(docket, { ...variables, ...more, DOCKET_DATA_DIR: "/dev/null/data" })).toMatchObject({
    migrations: expect.stringMatching(/^fail: Another version/),
    permissions: expect.stringMatching(
      /^fail: Missing: the issue_comment event .*Contents: write .*Checks: write/,
    ),
    installations: expect.stringMatching(/^fail: .*demo-org must accept them/),
    webhook: expect.stringMatching(/^fail: .*401.*GITHUB_WEBHOOK_SECRET/),
    "sign-in": expect.stringMatching(/^warn: .*AUTH_SECRET/),
    jobs: expect.stringMatching(/^fail: The embedded runner last ran 60 minutes ago/),
    model: expect.stringMatching(/^fail: Incorrect API key: \[secret\]\. .*DOCKET_MODEL_API_KEY/),
    notion: "fail: Set DOCKET_NOTION_TOKEN to use it.",
    retention: expect.stringMatching(/^fail: DOCKET_RETENTION_DAYS/),
    sandbox: expect.stringMatching(/^fail: .*docs\/sandbox.md/),
  });
});

test("an optional permission only warns, and an App that nobody installed fails", async ({
  docket,
  variables,
  github,
}) => {
  github.setAppPermissions({ deployments: null });
  expect(await examine(docket, variables)).toMatchObject({
    permissions: expect.stringMatching(/^warn: Missing: Deployments: read \(for previews\)/),
    installations: expect.stringMatching(/^fail: The App is not installed for demo-org/),
  });
});

test("the command checks what it can when the database does not open", async ({ variables }) => {
  const env = { ...variables, DATABASE_URL: `${variables.DATABASE_URL}_missing`, GITHUB_APP_ID: "1" };
  const { exitCode, stdout } = await execa("node", ["cli/main.ts", "doctor", "--json"], {
    env,
    reject: false,
  });
  expect(exitCode).toBe(1);
  expect(byName(JSON.parse(stdout).checks)).toMatchObject({
    database: expect.stringMatching(/^fail: .*does not exist.*Check DATABASE_URL/),
    "github app": expect.stringMatching(/^fail: .*GITHUB_APP_ID/),
    model: expect.stringMatching(/^ok/),
  });
});
