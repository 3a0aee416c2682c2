/** A Docket worker in a process of its own, for tests to kill. */
import { readEnv } from "#lib/config/env.ts";
import { startEmbeddedJobs } from "#lib/jobs/embedded.ts";
import { openDatabase } from "#lib/runtime.ts";

const env = readEnv();
await startEmbeddedJobs(env, await openDatabase(env));
