import { githubSite } from "#lib/config/github-site.ts";
import type { GitHubApp } from "#lib/github/app.ts";
import type { Docket } from "#lib/runtime.ts";
import type { Granted } from "./permissions.ts";

export type Installation = Granted & { account: string; url: string; isSuspended: boolean };

export async function readInstallations(github: GitHubApp): Promise<Installation[]> {
  const installations = await github.octokit().paginate("GET /app/installations", { per_page: 100 });
  return installations.map(({ account, html_url, suspended_at, permissions, events }) => ({
    account: account?.login ?? "",
    url: html_url,
    isSuspended: !!suspended_at,
    permissions,
    events,
  }));
}

/** Where the App is installed, and the page that installs it. */
export async function readInstallState({
  env,
  github,
}: Docket): Promise<{ url: string; accounts: string[] }> {
  const [{ slug }, installations] = await Promise.all([github.identity(), readInstallations(github)]);
  const folder = env.GITHUB_API_URL.endsWith("/api/v3") ? "github-apps" : "apps";
  return {
    url: `${githubSite(env.GITHUB_API_URL)}/${folder}/${slug}/installations/new`,
    accounts: installations.map(({ account }) => account),
  };
}
