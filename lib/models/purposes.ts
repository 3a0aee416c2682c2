import type { Env } from "#lib/config/env.ts";
import type { Purpose } from "#lib/costs/ledger.ts";

export function modelNameIn(env: Env, purpose: Purpose): string | undefined {
  return purpose === "triage" || purpose === "screen"
    ? (env.DOCKET_TRIAGE_MODEL ?? env.DOCKET_MODEL)
    : env.DOCKET_MODEL;
}
