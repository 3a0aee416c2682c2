import { Inngest } from "inngest";
import { serve } from "inngest/edge";
import { describe, expect, onTestFinished, vi } from "vitest";
import { cases } from "#db/schema.ts";
import { limits } from "#demo/inngest/run.ts";
import { startInngest } from "#demo/inngest/server.ts";
import { keys, signed } from "#demo/inngest/wire.ts";
import { acquireLease } from "#lib/cases/lease.ts";
import { readEnv } from "#lib/config/env.ts";
import { jobSchema } from "#lib/jobs/job.ts";
import { runJob } from "#lib/jobs/jobs.ts";
import { createDocket } from "#lib/runtime.ts";
import { nowhere } from "#lib/setup/manifest.ts";
import { test as base } from "#testing/docket.ts";
import { report } from "#testing/library.ts";
import { inngestWake } from "./client.ts";
import { handleInngest } from "./handler.ts";

const test = base.extend({
  async inngest({}, use) {
    const inngest = await startInngest();
    await use(inngest);
    await inngest.close();
  },
  /** The handler in this process. `open` can be replaced, to make the database fail. */
  async app({ inngest, variables, docket: { db } }, use) {
    const env = readEnv({ ...variables, ...inngest.env });
    const app = { env, wake: inngestWake(env), open: async () => createDocket(env, db, app.wake) };
    await inngest.sync((request) => handleInngest(env, () => app.open(), request));
    await use(app);
  },
});

const neverOpened = () => Promise.reject(new Error("No Docket should be opened."));
const statuses = ({ runs }) => runs.map(({ status }) => status);

test.for(["cloud", "self-hosted"])(
  "a %s server is told of every job, and the two crons",
  async (kind, { inngest }) => {
    const functions = await inngest.sync(
      (request) => handleInngest(readEnv(inngest.env), neverOpened, request),
      kind,
    );

    expect(functions.flatMap(({ triggers }) => triggers)).toEqual([
      ...jobSchema.options.map(({ shape }) => ({ event: `docket/${shape.name.value}` })),
      { cron: "*/2 * * * *" },
      { cron: "*/10 * * * *" },
    ]);
  },
);

test("the sweep alone gets an issue triaged, through two failures of the database", async ({
  repo,
  docket,
  inngest,
  app,
}) => {
  const issue = await repo.openIssue(report);
  const { open } = app;
  const outage = () => Promise.reject(new Error("The database is down."));
  app.open = vi
    .fn(open)
    .mockImplementationOnce(open)
    .mockImplementationOnce(outage)
    .mockImplementationOnce(outage);
  inngest.tick("docket-sweep");
  await inngest.idle();

  expect(issue.labels).toContain("bug");
  expect(await docket.caseOf(issue)).toMatchObject({ dueAt: null });
  expect(new Set(statuses(inngest))).toEqual(new Set(["completed"]));
  expect(inngest.runs[1].retries).toBe(2);
});

test("with no public address, the sweep also polls GitHub", async ({ repo, github, inngest, app }) => {
  github.webhookUrl = nowhere;
  app.env.DOCKET_WEBHOOKS = "poll";
  const issue = await repo.openIssue(report);
  inngest.tick("docket-sweep");
  await inngest.idle();

  expect(issue.labels).toContain("bug");
});

test("wake-ups of one case take turns, and one that finds the lease held waits for it", async ({
  repo,
  docket,
  inngest,
  app,
}) => {
  const issue = await repo.openIssue(report);
  await runJob(docket, { name: "deliveries" });
  const { id: caseId } = await docket.caseOf(issue);
  await Promise.all([1, 2, 3].map(() => app.wake({ name: "advance", caseId })));
  await inngest.idle();
  // Any that had overlapped would have found the lease held, and slept.
  expect(inngest.runs.map(({ steps }) => Object.values(steps).map(({ data }) => data))).toEqual(
    Array(3).fill(["later"]),
  );

  const lease = await acquireLease(docket.db, caseId, async () => {});
  await app.wake({ name: "advance", caseId });
  await expect.poll(() => Object.values(inngest.runs[3].steps)[0]?.data, { timeout: 60_000 }).toBe("busy");
  await lease.release({ seenEventId: 0, dueInMs: 0 });
  await inngest.idle();
  expect(await docket.db.select({ dueAt: cases.dueAt }).from(cases)).toEqual([{ dueAt: null }]);
});

test("a job that never ends goes on in a new run, before the limit on steps", async ({
  repo,
  docket,
  inngest,
  app,
}) => {
  await repo.openIssue(report);
  await runJob(docket, { name: "deliveries" });
  const [{ id: caseId }] = await docket.db.select().from(cases);
  const lease = await acquireLease(docket.db, caseId, async () => {});
  await app.wake({ name: "advance", caseId });
  await expect.poll(() => inngest.runs.length, { timeout: 100_000 }).toBe(2);
  await lease.release({ seenEventId: 0, dueInMs: 0 });
  await inngest.idle();

  expect(statuses(inngest)).toEqual(["completed", "completed"]);
  expect(Object.keys(inngest.runs[0].steps)).toHaveLength(51);
});

test("the reconcile's cron destroys a sandbox that no case owns", async ({ docket, inngest, app: _ }) => {
  await docket.sandboxes.create("case-999-orphan");
  inngest.tick("docket-reconcile");
  await inngest.idle();

  expect([statuses(inngest), await docket.sandboxes.list()]).toEqual([["completed"], []]);
});

describe("refusals", () => {
  const url = "http://localhost/api/inngest?fnId=docket-sweep&stepId=step";
  const statusOf = async (variables, request) =>
    (await handleInngest(readEnv(variables), neverOpened, request)).status;

  test.for(["GET", "POST", "PUT"])(
    "an unsigned %s, whatever the SDK's own variables say",
    async (method, { inngest }) => {
      vi.stubEnv("INNGEST_ENABLE_UNAUTHED_SYNC", "true");
      onTestFinished(() => void vi.unstubAllEnvs());
      const request = new Request(url, {
        method,
        headers: { host: "localhost" },
        body: method === "GET" ? null : "{}",
      });
      expect(await statusOf(inngest.env, request)).toBe(401);
    },
  );

  test.for([
    ["another signing key", { INNGEST_SIGNING_KEY: "fedcba9876543210" }],
    ["no signing key", { INNGEST_SIGNING_KEY: "" }],
    ["dev mode", { INNGEST_DEV: "1" }],
    ["a dev server's address", { INNGEST_DEV: "http://localhost:8288" }],
  ])("a signed request, with %s", async ([, change], { inngest }) => {
    expect(await statusOf({ ...inngest.env, ...change }, signed("PUT", url, { url }))).toBe(401);
  });

  test("dev mode stops Docket from starting", () => {
    expect(() => inngestWake(readEnv({ ...keys, INNGEST_DEV: "1" }))).toThrow("Unset INNGEST_DEV");
  });
});

describe("the stand-in holds a function to Inngest's limits", () => {
  async function outcome(inngest, handler) {
    const { INNGEST_SIGNING_KEY: signingKey } = keys;
    const client = new Inngest({
      id: "limits",
      isDev: false,
      signingKey,
      baseUrl: inngest.env.INNGEST_BASE_URL,
    });
    const options = { id: "job", triggers: [{ cron: "* * * * *" }], checkpointing: false };
    await inngest.sync(serve({ client, functions: [client.createFunction(options, handler)] }));
    inngest.tick("limits-job");
    await inngest.idle();
    return inngest.runs[0].error;
  }

  test("on a step's output", async ({ inngest }) => {
    const error = await outcome(inngest, ({ step }) => step.run("large", () => "x".repeat(limits.stepBytes)));
    expect(error).toBe("A step's output is too large.");
  });

  test("on steps", async ({ inngest }) => {
    vi.spyOn(limits, "steps", "get").mockReturnValue(3);
    onTestFinished(() => void vi.restoreAllMocks());
    const error = await outcome(inngest, async ({ step }) => {
      for (let count = 0; ; count++) await step.run(`${count}`, () => count);
    });
    expect(error).toBe("The run has too many steps.");
  });
});
