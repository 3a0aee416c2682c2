/** Installed environments: found in the cache, or installed once for all who ask at the same time. */
import { defineNote, notesFile } from "./building.ts";
import { hash, type Plan } from "./plan.ts";
import { logTail } from "./shell.ts";
import { usesSource } from "./source-use.ts";
import { checkOut, commitsOf, hideLeftovers, makeTree } from "./tree.ts";
import type { Host, WorkspaceRequest } from "./types.ts";

const installTimeoutMs = 20 * 60_000;
const gitHubHosts = ["github.com", "codeload.github.com"];

const kept =
  "node_modules .yarn .pnp.* .venv __pycache__ *.egg-info package-lock.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb";
const exceptKept = kept
  .split(" ")
  .map((name) => `-e '${name}'`)
  .join(" ");

/**
 * Other trees will use this environment, so nothing that was made from this tree's source may stay
 * in it. Where the install used the source, or left what no build would make again, the environment
 * is kept for this tree alone, and the script prints the tree's hash.
 */
function installScript(plan: Plan): string {
  const leftovers = !plan.rebuilds
    ? `[ -z "$(git clean -ndx ${exceptKept})" ] || touch ${usesSource}`
    : `git clean -qffdx ${exceptKept}`;
  return `
    ${checkOut}
    cp -a .git /tmp/docket.git
    : > ${notesFile}
    ${defineNote}
    (PATH=$project_path; ${plan.install}
    ) >&2 </dev/null
    rm -rf node_modules/.cache
    rm -rf .git; mv /tmp/docket.git .git
    ${checkOut}
    ${leftovers}
    [ ! -e ${usesSource} ] || echo "$tree"
    ${hideLeftovers}
    # Git reads every file again that is as new as the index.
    [ "$SECONDS" -lt 2 ] || git update-index -q --refresh --force-write-index`;
}

/** The key under which this request may store things, and before it the shared one that it may read. */
export function keysOf(what: string, request: WorkspaceRequest, host: Host) {
  const shared = `${host.source.key} ${what}`;
  const own = request.fillsCache ? shared : `${shared} for ${request.scope ?? request.name}`;
  return { own, readable: [...new Set([shared, own])] };
}

export async function firstSnapshot(keys: string[], host: Host): Promise<string | undefined> {
  for (const key of keys) if (await host.sandboxes.hasSnapshot(key)) return key;
  return undefined;
}

export function findEnvironment(plan: Plan, request: WorkspaceRequest, host: Host) {
  const keys = keysOf(plan.key, request, host).readable.flatMap((key) => [key, `${key} ${plan.tree}`]);
  return firstSnapshot(keys, host);
}

export type Installed = "running" | "lost" | { ms: number; logTail?: string };

/** Starts the install or joins the one under way. Whoever sees it end puts it in the cache. */
export async function install(plan: Plan, request: WorkspaceRequest, host: Host): Promise<Installed> {
  const { sandboxes, source } = host;
  const key = keysOf(plan.key, request, host).own;
  const offered = `${request.name}-install-${hash(key).slice(0, 8)}`;
  if (!(await sandboxes.get(offered))) {
    const network = {
      registries: plan.registries,
      hosts: [...(request.project.registries ?? []), ...(source.isPublic ? gitHubHosts : [])],
      downloads: request.fillsCache ? source.key : undefined,
    };
    await sandboxes.create(offered, {
      history: { source, commits: commitsOf(request) },
      env: plan.env,
      path: plan.path,
      ...(plan.registries.length > 0 && { network }),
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
