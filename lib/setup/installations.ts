import type { GitHubApp } from "#lib/github/app.ts";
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
