import { App } from "@octokit/app";
import { z } from "zod";
import type { Env } from "#lib/config/env.ts";
import { type Connect, clientFor, type Octokit, octokitFor } from "./client.ts";

export type Installed = { id: number; installationId: number; owner: string; name: string };

type Identity = { slug: string; owner: string; ownerId: number };

export type GitHubApp = {
  identity(): Promise<Identity>;
  connect(repository: Installed): Connect;
  /** Signed as the App itself. */
  octokit(): Octokit;
};

const identitySchema = z.object({ slug: z.string(), owner: z.object({ login: z.string(), id: z.number() }) });
const tokenSchema = z.object({ token: z.string() });

export function githubApp(env: Env): GitHubApp {
  let app: { octokit: Octokit } | undefined;
  let known: Identity | undefined;

  function octokit(): Octokit {
    const { GITHUB_APP_ID: appId, GITHUB_APP_PRIVATE_KEY: privateKey } = env;
    if (!appId || !privateKey)
      throw new Error("Set GITHUB_APP_ID and GITHUB_APP_PRIVATE_KEY to reach GitHub.");
    app ??= new App({ appId, privateKey, Octokit: octokitFor(env.GITHUB_API_URL) });
    return app.octokit;
  }

  async function identity() {
    if (!known) {
      const { slug, owner } = identitySchema.parse((await octokit().request("GET /app")).data);
      known = { slug, owner: owner.login, ownerId: owner.id };
    }
    return known;
  }

  return {
    octokit,
    identity,
    connect:
      ({ id, installationId, owner, name }) =>
      (permissions) =>
        clientFor(env.GITHUB_API_URL, {
          at: { owner, repo: name },
          login: async () => `${(await identity()).slug}[bot]`,
          async token(options) {
            const narrowed = { type: "installation", installationId, repositoryIds: [id], permissions };
            return tokenSchema.parse(await octokit().auth({ ...narrowed, ...options })).token;
          },
        }),
  };
}
