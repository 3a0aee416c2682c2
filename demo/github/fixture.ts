import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { App } from "@octokit/app";
import { Octokit } from "@octokit/core";
import { paginateRest } from "@octokit/plugin-paginate-rest";
import { test as base } from "vitest";
import { listen } from "#demo/listen.ts";
import { startGitHub } from "./server.ts";

export const at = { owner: "demo-org", repo: "parser" };

async function startStage(directory: string) {
  const github = await startGitHub({ directory, consoleUrl: "http://127.0.0.1/console" });
  const { env } = github;
  const app = new App({
    appId: env.GITHUB_APP_ID,
    privateKey: env.GITHUB_APP_PRIVATE_KEY,
    webhooks: { secret: env.GITHUB_WEBHOOK_SECRET },
    Octokit: Octokit.plugin(paginateRest).defaults({ baseUrl: env.GITHUB_API_URL }),
  });
  const repo = await github.createRepo({
    name: at.repo,
    files: { "index.js": "one\n", "docs/a.md": "a\n" },
    labels: ["bug"],
  });

  /** "event.action by sender", for each delivery whose signature the real SDK accepted. */
  const heard: string[] = [];
  const receiver = await listen(async (request) => {
    const body = await request.text();
    const signed = await app.webhooks.verify(body, request.headers.get("x-hub-signature-256") ?? "");
    const { action, sender } = JSON.parse(body);
    if (signed)
      heard.push(`${request.headers.get("x-github-event")}${action ? `.${action}` : ""} by ${sender.login}`);
    return new Response(null, { status: signed ? 202 : 401 });
  });
  github.webhookUrl = receiver.url;
  const octokit = await app.getInstallationOctokit(repo.installationId);
  return { directory, github, app, repo, octokit, heard, receiver };
}

/** For the stand-in's own tests: one repository, and the real SDK signed in as the App. */
export const test = base.extend<{ stage: Awaited<ReturnType<typeof startStage>> }>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's dependencies from this pattern.
  stage: async ({}, use) => {
    const stage = await startStage(await mkdtemp(join(tmpdir(), "stand-in-")));
    await use(stage);
    await stage.github.close();
    await stage.receiver.close();
    await rm(stage.directory, { recursive: true });
  },
});
