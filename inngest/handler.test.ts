import { createHmac, randomUUID } from "node:crypto";
import { expect, onTestFinished } from "vitest";
import { listen } from "#demo/listen.ts";
import { readEnv } from "#lib/config/env.ts";
import { createDocket } from "#lib/runtime.ts";
import { test } from "#testing/docket.ts";
import { report, reproduces } from "#testing/library.ts";
import { inngestWake } from "./client.ts";
import { handleInngest } from "./handler.ts";

const key = "0123456789abcdef";
const keys = { INNGEST_EVENT_KEY: "events", INNGEST_SIGNING_KEY: `signkey-test-${key}` };

const sortKeys = (_, value) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

function signed(functionId, payload) {
  const [body, time] = [JSON.stringify(payload, sortKeys), String(Math.round(Date.now() / 1000))];
  const signature = createHmac("sha256", key).update(body).update(time).digest("hex");
  const headers = {
    host: "localhost",
    "content-type": "application/json",
    "x-inngest-signature": `t=${time}&s=${signature}`,
  };
  return new Request(`http://localhost/api/inngest?fnId=docket-${functionId}&stepId=step`, {
    method: "POST",
    headers,
    body,
  });
}

/** Inngest's side of the wire: it takes events, and calls a function until that has no more steps. */
async function standInInngest(variables, db) {
  const events = [];
  const server = await listen(async (request) => {
    const sent = await request.json();
    events.push(...sent);
    return Response.json({ status: 200, ids: sent.map(() => randomUUID()) });
  });
  onTestFinished(server.close);
  const env = readEnv({ ...variables, ...keys, INNGEST_BASE_URL: server.url });
  // A new Docket for each request, as on a serverless host.
  const handle = (request) =>
    handleInngest(env, async () => createDocket(env, db, inngestWake(env)), request);

  async function run(functionId, event) {
    const steps = {};
    for (;;) {
      const ctx = { run_id: "run", attempt: 0, stack: { stack: Object.keys(steps), current: 0 } };
      const response = await handle(signed(functionId, { ctx, event, events: [event], steps }));
      if (response.status !== 206) return expect(response.status).toBe(200);
      for (const { id, data } of await response.json()) steps[id] = { type: "data", data };
    }
  }
  return { events, handle, run };
}

test("Inngest's handler carries a case, starting from the sweep alone", async ({
  repo,
  docket,
  model,
  variables,
}) => {
  const inngest = await standInInngest(variables, docket.db);
  model.author = reproduces;
  const issue = await repo.openIssue(report);
  await issue.addLabel("docket:reproduce");

  await inngest.run("sweep", { name: "inngest/scheduled.timer", data: {} });
  for (const event of inngest.events) await inngest.run(event.name.replace("docket/", ""), event);

  expect(await docket.statusOf(issue)).toBe("reproduced");
  expect(issue.comments).toHaveLength(1);
  expect(inngest.events.at(-1).data).toEqual({ name: "advance", caseId: 1 });
});

test("an unsigned request is refused, and so is every request when there is no key", async ({
  docket,
  variables,
}) => {
  const { handle } = await standInInngest(variables, docket.db);
  const unsigned = (method) =>
    new Request("http://localhost/api/inngest?fnId=docket-sweep", {
      method,
      headers: { host: "localhost" },
      body: "{}",
    });
  const statuses = [
    await handle(unsigned("POST")),
    await handle(unsigned("PUT")),
    await handleInngest(readEnv(variables), async () => docket, signed("sweep", {})),
  ].map(({ status }) => status);
  expect(statuses).toEqual([401, 401, 401]);
});
