import { serve } from "inngest/edge";
import type { Env } from "#lib/config/env.ts";
import type { Docket } from "#lib/runtime.ts";
import { createInngest, inngestProblem } from "./client.ts";
import { createFunctions } from "./functions.ts";

export async function handleInngest(
  env: Env,
  open: () => Promise<Docket>,
  request: Request,
): Promise<Response> {
  const message = env.INNGEST_SIGNING_KEY
    ? inngestProblem(env)
    : "INNGEST_SIGNING_KEY is not set, so every request is refused.";
  if (message) return Response.json({ message }, { status: 401 });
  const client = createInngest(env);
  return serve({ client, functions: createFunctions(client, env, open), enableUnauthedSync: false })(request);
}
