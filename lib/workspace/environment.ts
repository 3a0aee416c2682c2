/** Installed environments: found in the cache, or installed once for all who ask at the same time. */
import { createHash } from "node:crypto";
import { home } from "#lib/sandbox/sandbox.ts";
import type { Plan } from "./plan.ts";
import { logTail } from "./shell.ts";
import { checkOut, commitsOf, hideLeftovers, makeTree } from "./tree.ts";
import type { Host, WorkspaceRequest } from "./types.ts";

export const notesFile = `${home}/.install-notes`;
const installTimeoutMs = 20 * 60_000;
const gitHubHosts = ["github.com", "codeload.github.com"];

const kept =
  "node_modules .yarn .pnp.* *.egg-info package-lock.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb";
const exceptKept = kept
  .split(" ")
  .map((name) => `-e '${name}'`)
  .join(" ");

/**
 * Other trees will use this environment, so nothing that was made from this tree's source may stay
 * in it. What the project's own command made cannot be made again, so that environment is kept for
 * this tree alone: the script then prints the tree's hash.
 */
function installScript(plan: Plan): string {
  const leftovers = plan.isOwnInstall
    ? `[ -z "$(git clean -ndx ${exceptKept})" ] || echo "$tree"`
    : `git clean -qffdx ${exceptKept}`;
  return `
    ${checkOut}
    cp -a .git /tmp/docket.git
    : > ${notesFile}
    note() { echo "$1" >> ${notesFile}; }
    (PATH=$project_path; ${plan.install}
    ) >&2 </dev/null
    rm -rf .git; mv /tmp/docket.git .git
    ${checkOut}
    ${leftovers}
    ${hideLeftovers}
    # Git reads every file again that is as new as the index.
    [ "$SECONDS" -lt 2 ] || git update-index -q --refresh --force-write-index`;
}

function keysOf(plan: Plan, request: WorkspaceRequest, host: Host) {
  const shared = `${host.source.key} ${plan.key}`;
  const own = request.fillsCache ? shared : `${shared} for ${request.scope ?? request.name}`;
  return { shared, own };
}

export async function findEnvironment(plan: Plan, request: WorkspaceRequest, host: Host) {
  for (const key of new Set(Object.values(keysOf(plan, request, host)))) {
    for (const candidate of [key, `${key} ${plan.tree}`]) {
      if (await host.sandboxes.hasSnapshot(candidate)) return candidate;
    }
  }
  return undefined;
}

export type Installed = "running" | "lost" | { ms: number; logTail?: string };

/** Starts the install or joins the one under way. Whoever sees it end puts it in the cache. */
export async function install(plan: Plan, request: WorkspaceRequest, host: Host): Promise<Installed> {
  const { sandboxes, source } = host;
  const key = keysOf(plan, request, host).own;
  const offered = `${request.name}-install-${createHash("sha256").update(key).digest("hex").slice(0, 8)}`;
  if (!(await sandboxes.get(offered))) {
    await sandboxes.create(offered, {
      history: { source, commits: commitsOf(request) },
      env: plan.env,
      path: plan.path,
      network: {
        registries: plan.registries,
        hosts: [...(request.project.registries ?? []), ...(source.isPublic ? gitHubHosts : [])],
        downloads: request.fillsCache ? source.key : undefined,
      },
    });
  }
  const name = await sandboxes.claim(key, offered);
  if (name !== offered) await sandboxes.destroy(offered);
  if (await findEnvironment(plan, request, host)) {
    await sandboxes.destroy(offered);
    return { ms: 0 };
  }
  const sandbox = await sandboxes.get(name);
  if (!sandbox) return "lost";

  const { script, stdin } = await makeTree(request, host);
  await sandbox.start("install", {
    script: script + installScript(plan),
    stdin,
    timeoutMs: installTimeoutMs,
  });
  const finished = await sandbox.wait("install", host.waitMs);
  if (finished === "running") return finished;
  if (finished === "lost" || finished.code !== 0) {
    await sandboxes.destroy(name);
    return finished === "lost" ? finished : { ms: finished.ms, logTail: logTail(finished) };
  }
  await sandboxes.snapshot(name, `${key} ${finished.stdout}`.trim());
  return { ms: finished.ms };
}
