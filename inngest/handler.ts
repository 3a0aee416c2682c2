import { serve } from "inngest/edge";
import type { Env } from "#lib/config/env.ts";
import type { Docket } from "#lib/runtime.ts";
import { createInngest } from "./client.ts";
import { createFunctions } from "./functions.ts";

export async function handleInngest(
  env: Env,
  open: () => Promise<Docket>,
  request: Request,
): Promise<Response> {
  if (!env.INNGEST_SIGNING_KEY) {
    return Response.json(
      { message: "INNGEST_SIGNING_KEY is not set, so every request is refused." },
      { status: 401 },
    );
  }
  const client = createInngest(env);
  return serve({ client, functions: createFunctions(client, open), enableUnauthedSync: false })(request);
}
