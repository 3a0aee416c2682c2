/** Chooses the kind of sandbox from the operator's settings. */
import { join } from "node:path";
import type { Db } from "#db/connect.ts";
import { sandboxStore } from "#db/sandbox-store.ts";
import type { Env } from "#lib/config/env.ts";
import { PreviewRefusal } from "#lib/config/preview.ts";
import { localSandboxes } from "#lib/sandbox/local.ts";
import type { Sandboxes } from "#lib/sandbox/sandbox.ts";
import { vercelSandboxes } from "#lib/sandbox/vercel/vercel.ts";

export function sandboxesFor(env: Env, db: Db): Sandboxes {
  const { DOCKET_SANDBOX: kind = env.VERCEL ? "vercel" : "local" } = env;
  if (kind === "local" && env.VERCEL)
    throw new Error("Vercel's functions cannot run the local sandbox. Unset DOCKET_SANDBOX.");
  const cacheBytes = env.DOCKET_SANDBOX_CACHE_GB * 2 ** 30;
  const sandboxes =
    kind === "local"
      ? localSandboxes(join(env.DOCKET_DATA_DIR, "workspaces"), { cacheBytes })
      : vercelSandboxes(sandboxStore(db), {
          credentials: credentialsOf(env),
          image: env.DOCKET_SANDBOX_IMAGE,
          vcpus: env.DOCKET_SANDBOX_VCPUS,
          cacheBytes,
          apiUrl: env.DOCKET_VERCEL_API_URL,
        });
  return env.isPreview ? refusing(sandboxes) : sandboxes;
}

function credentialsOf({ variables, VERCEL, isPreview }: Env) {
  const { VERCEL_TOKEN: token, VERCEL_TEAM_ID: teamId, VERCEL_PROJECT_ID: projectId } = variables;
  if (token && teamId && projectId) return { token, teamId, projectId };
  // A deployment has an OIDC token. In a terminal, the SDK would sign in and choose a project by itself.
  if (!token && (VERCEL || isPreview)) return undefined;
  throw new Error("Vercel Sandbox needs an account. Set VERCEL_TOKEN, VERCEL_TEAM_ID and VERCEL_PROJECT_ID.");
}

/** Every method, as a copy of production's database names production's sandboxes. */
function refusing({ memory: _, ...sandboxes }: Sandboxes): Sandboxes {
  const refuse = () => Promise.reject(new PreviewRefusal("use a sandbox"));
  return { ...sandboxes, ...Object.fromEntries(Object.keys(sandboxes).map((method) => [method, refuse])) };
}
