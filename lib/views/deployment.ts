/** What is deployed. Two installations that agree on all of this give their models the same instructions. */
import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { bundledPath } from "#lib/config/bundled.ts";
import type { Env } from "#lib/config/env.ts";
import manifest from "../../package.json" with { type: "json" };

export function describeDeployment(env: Env) {
  return {
    version: manifest.version,
    commit: env.variables.VERCEL_GIT_COMMIT_SHA ?? null,
    node: process.versions.node,
    database: env.DATABASE_URL ? "Postgres" : "PGlite",
    jobs: env.INNGEST_EVENT_KEY ? "Inngest" : "pg-boss",
    model: env.DOCKET_MODEL ?? null,
    triageModel: env.DOCKET_TRIAGE_MODEL ?? env.DOCKET_MODEL ?? null,
    prompts: readdirSync(bundledPath("prompts")).map((name) => ({
      name,
      sha256: hash("sha256", readFileSync(bundledPath("prompts", name))),
    })),
  };
}
