import type { Repository } from "#db/schema.ts";
import { settingsToActOn, siteOf } from "#lib/cases/repositories.ts";
import type { Env } from "#lib/config/env.ts";
import { log } from "#lib/config/log.ts";
import { parseSettings, type Settings, settingsPath } from "#lib/config/settings.ts";
import type { Docket } from "#lib/runtime.ts";
import { lacking } from "#lib/setup/permissions.ts";
import { leavesOf } from "./leaves.ts";
import { readBudgets } from "./spending.ts";
import { fullName } from "./summary.ts";

export type RepositorySummary = ReturnType<typeof summarizeRepository>;
export type RepositoryView = Awaited<ReturnType<typeof readRepository>>;

export function summarizeRepository(repository: Repository, env: Env) {
  const { id, isPrivate, dryRun, pausedBy, defaultBranch } = repository;
  const { settings, error: settingsError = null } = settingsToActOn(repository, env);
  return {
    id,
    repo: fullName(repository),
    url: siteOf(repository),
    isPrivate,
    dryRun: dryRun || settings.dryRun,
    pausedBy,
    defaultBranch,
    settingsError,
  };
}

export async function readRepository(docket: Docket, repository: Repository) {
  const defaults = new Map(linesOf(parseSettings("")));
  const branch = repository.defaultBranch.split("/").map(encodeURIComponent).join("/");
  return {
    ...summarizeRepository(repository, docket.env),
    settingsUrl: repository.settings.length ? `${siteOf(repository)}/blob/${branch}/${settingsPath}` : null,
    settings: linesOf(settingsToActOn(repository, docket.env).settings).map(([name, value]) => ({
      name,
      value,
      isDefault: defaults.get(name) === value,
    })),
    /** Null if GitHub did not say. */
    missingPermissions: await missingPermissions(docket, repository),
    budgets: await readBudgets(docket.db, [repository]),
  };
}

/** Each value by its name in the file. */
const linesOf = ({ project, ...rest }: Settings) => leavesOf({ ...project, ...rest });

async function missingPermissions({ github }: Docket, { installationId }: Repository) {
  try {
    const { data } = await github
      .octokit()
      .request("GET /app/installations/{installation_id}", { installation_id: installationId });
    return lacking(data);
  } catch (err) {
    log.warn({ err, installationId }, "GitHub did not describe an installation");
    return null;
  }
}
