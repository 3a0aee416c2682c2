import { getToken } from "@auth/core/jwt";
import { z } from "zod";
import type { Env } from "#lib/config/env.ts";
import { publicOrigin } from "./origin.ts";

/** All that a session holds. It grants nothing: permission is asked of GitHub at each request. */
export const viewerSchema = z.object({ login: z.string().min(1), id: z.number().int() });

/** `token` names the API token that the request came with. */
export type Viewer = z.output<typeof viewerSchema> & { token?: string };

const secrets = ["GITHUB_CLIENT_ID", "GITHUB_CLIENT_SECRET", "AUTH_SECRET"] as const;

/** Why nobody can sign in, if that is so. */
export function signInProblem(env: Env): string | undefined {
  const missing = secrets.filter((name) => !env[name]);
  if (missing.length === 0) return;
  return `Sign-in is not set up. Set ${new Intl.ListFormat("en-GB").format(missing)}, then restart Docket.`;
}

export async function readViewer(env: Env, headers: Headers): Promise<Viewer | undefined> {
  if (signInProblem(env)) return;
  const token = await getToken({
    req: { headers: { cookie: headers.get("cookie") ?? "" } },
    secret: env.AUTH_SECRET,
    secureCookie: publicOrigin(headers).startsWith("https:"),
  });
  return viewerSchema.safeParse(token).data;
}
