/** A Docket worker in a process of its own, for tests to kill. It prints the address of its webhook. */
import { listen } from "#demo/listen.ts";
import { readEnv } from "#lib/config/env.ts";
import { receiveWebhook } from "#lib/intake/webhook.ts";
import { startEmbeddedJobs } from "#lib/jobs/embedded.ts";
import { openDatabase } from "#lib/runtime.ts";

const env = readEnv();
const { docket } = await startEmbeddedJobs(env, await openDatabase(env));
const { url } = await listen(async (request) => {
  const response = await receiveWebhook(docket, request);
  await docket.wake({ name: "deliveries" });
  return response;
});
process.on("message", () => {
  globalThis.gc?.();
  process.send(process.memoryUsage());
});
// It must not outlive the test.
process.on("disconnect", () => process.exit());
process.send(url);
