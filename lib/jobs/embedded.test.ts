import { eq } from "drizzle-orm";
import { expect, onTestFinished, vi } from "vitest";
import { cases } from "#db/schema.ts";
import { readEnv } from "#lib/config/env.ts";
import { handleDueDeliveries } from "#lib/intake/deliveries.ts";
import { test } from "#testing/docket.ts";
import { report } from "#testing/library.ts";
import { startEmbeddedJobs } from "./embedded.ts";

test("one worker goes through a backlog with nothing new to wake it", async ({
  repo,
  docket,
  database,
  variables,
}) => {
  const backlog = 20;
  for (let count = 0; count < backlog; count++) await repo.openIssue(report);
  await handleDueDeliveries(docket);

  const jobs = await startEmbeddedJobs(readEnv({ ...variables, DOCKET_CONCURRENCY: "1" }), database);
  onTestFinished(jobs.stop);
  await vi.waitUntil(() => repo.issues.every(({ comments }) => comments.length > 0), { timeout: 110_000 });
  expect(await docket.db.$count(cases, eq(cases.status, "awaiting-approval"))).toBe(backlog);
});
