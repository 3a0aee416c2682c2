import { Auth, type AuthConfig, skipCSRFCheck } from "@auth/core";
import GitHub from "@auth/core/providers/github";
import type { Env } from "#lib/config/env.ts";
import { githubSite } from "#lib/config/github-site.ts";
import { log } from "#lib/config/log.ts";
import { isCrossSite, publicOrigin } from "./origin.ts";
import { signInProblem, viewerSchema } from "./session.ts";

const sessionSeconds = 7 * 24 * 3600;

/** Serves `/api/auth/*`. */
export async function handleAuth(env: Env, request: Request): Promise<Response> {
  const problem = signInProblem(env);
  if (problem) return Response.json({ error: problem }, { status: 503 });

  const { method, headers } = request;
  const { pathname, search } = new URL(request.url);
  const body = method === "POST" ? await request.arrayBuffer() : undefined;
  return Auth(new Request(publicOrigin(headers) + pathname + search, { method, headers, body }), {
    ...authConfig(env),
    // A page cannot set the token's cookie as it renders, so our own forms are known by their origin.
    skipCSRFCheck: method === "POST" && !isCrossSite(headers) ? skipCSRFCheck : undefined,
  });
}

function authConfig(env: Env): AuthConfig {
  return {
    basePath: "/api/auth",
    secret: env.AUTH_SECRET,
    redirectProxyUrl: env.AUTH_REDIRECT_PROXY_URL,
    // GitHub only redirects to the App's registered callback, whatever host a request claims.
    trustHost: true,
    session: { strategy: "jwt", maxAge: sessionSeconds },
    pages: { signIn: "/sign-in", signOut: "/console", error: "/sign-in" },
    logger: { error: (err) => log.warn({ err }, "A sign-in failed") },
    providers: [
      GitHub({
        clientId: env.GITHUB_CLIENT_ID,
        clientSecret: env.GITHUB_CLIENT_SECRET,
        enterprise: { baseUrl: githubSite(env.GITHUB_API_URL) },
        // The provider's own request would also read the person's email addresses.
        userinfo: `${env.GITHUB_API_URL}/user`,
      }),
    ],
    callbacks: {
      jwt: ({ token, profile }) => viewerSchema.parse(profile ?? token),
      session: ({ session, token }) => {
        const { login, id } = viewerSchema.parse(token);
        return { expires: session.expires, user: { name: login, id: String(id) } };
      },
    },
  };
}
