/**
 * A throw-away sandbox with a tree's source, dependencies and build. Each step works out where things
 * stand from the cache, so there is little state that could go stale.
 */
import { type Sandbox, SnapshotMissing } from "#lib/sandbox/sandbox.ts";
import { buildScript, notesFile } from "./building.ts";
import { findEnvironment, firstSnapshot, install, keysOf } from "./environment.ts";
import { hash, type Plan, planFor } from "./plan.ts";
import { logTail, read } from "./shell.ts";
import { survey } from "./survey.ts";
import { checkOut, commitsOf, makeTree } from "./tree.ts";
import type { Host, Step, WorkspaceRequest, WorkspaceResult, WorkspaceTimings } from "./types.ts";

export { finish } from "./finish.ts";
export { mergeBase, openSource } from "./source.ts";

export type WorkspaceState = {
  request: WorkspaceRequest;
  timings: WorkspaceTimings;
  /** How often a command or a snapshot vanished. */
  losses: number;
  plan?: Plan | undefined;
  isInstalling?: boolean;
  isBuilding?: boolean;
};

type Planned = WorkspaceState & { plan: Plan };
type Next = Step<WorkspaceState, WorkspaceResult>;

const buildTimeoutMs = 15 * 60_000;
const mostLosses = 5;

/** `plan` is that of another workspace with the same tree and settings, and saves reading the tree. */
export function startWorkspace(request: WorkspaceRequest, plan?: Plan): WorkspaceState {
  return { request, plan, timings: { installMs: 0, buildMs: 0 }, losses: 0 };
}

export async function stepWorkspace(before: WorkspaceState, host: Host): Promise<Next> {
  const { request } = before;
  const plan = before.plan ?? (await planWorkspace(request, host));
  const state = { ...before, plan };
  const needsBuild = plan.build !== null || plan.hooks.length > 0;

  const built = needsBuild && (await firstSnapshot(buildKeys(state, host).readable, host));
  if (built) return open(state, built, host);
  if (state.isBuilding) return awaitBuild(state, host);
  const environment = await findEnvironment(plan, request, host);
  if (environment) return (needsBuild ? startBuild : open)(state, environment, host);
  if (plan.isBorrowed) return { done: false, state: { ...state, plan: undefined } };

  if (!before.isInstalling) host.onProgress?.("Installing dependencies");
  const installed = await install(plan, request, host);
  if (installed === "running") return { done: false, state: { ...state, isInstalling: true } };
  if (installed === "lost") return again(state, "install", host);
  const next = { ...state, timings: { ...state.timings, installMs: state.timings.installMs + installed.ms } };
  return installed.logTail === undefined
    ? { done: false, state: next }
    : fail(next, "install", installed.logTail, host);
}

export async function planWorkspace(request: WorkspaceRequest, host: Host): Promise<Plan> {
  const history = { source: host.source, commits: commitsOf(request) };
  const sandbox = await host.sandboxes.create(request.name, { history });
  try {
    const plan = await planFor(await survey(sandbox, request, host), request, host.sandboxes);
    if (!request.borrow || (await findEnvironment(plan, request, host))) return plan;
    const borrowed = { ...plan, key: request.borrow, isBorrowed: true };
    return (await findEnvironment(borrowed, request, host)) ? borrowed : plan;
  } finally {
    await host.sandboxes.destroy(request.name);
  }
}

function buildKeys({ plan, request }: Planned, host: Host) {
  return keysOf(hash([plan.key, plan.tree, plan.hooks, plan.build, request.project.env]), request, host);
}

function create({ plan, request }: Planned, from: string, host: Host): Promise<Sandbox | undefined> {
  const history = { source: host.source, commits: commitsOf(request) };
  const spec = { history, from, path: plan.path, env: { ...plan.env, ...request.project.env } };
  return host.sandboxes.create(request.name, spec).catch((error: unknown) => {
    if (error instanceof SnapshotMissing) return undefined;
    throw error;
  });
}

async function open(state: Planned, from: string, host: Host): Promise<Next> {
  const { plan, request, timings } = state;
  const sandbox = await create(state, from, host);
  if (!sandbox) return again(state, "install", host);
  const { script, stdin } = await makeTree(request, host);
  // A built snapshot has this tree already, and a checkout would undo the build of committed files.
  const fill = `[ "$(git write-tree)" = "$tree" ] || ${checkOut}`;
  const printed = await read(sandbox, "check out the source", {
    script: `${script}${fill}cat ${notesFile}`,
    stdin,
  });
  const notes = [...plan.notes, ...printed.toString().split("\n").filter(Boolean).slice(0, 20)];
  const { tree, build, key: environment, isBorrowed = false } = plan;
  return { done: true, result: { kind: "ready", tree, build, environment, isBorrowed, notes, timings } };
}

async function startBuild(state: Planned, environment: string, host: Host): Promise<Next> {
  const sandbox = await create(state, environment, host);
  if (!sandbox) return again(state, "install", host);
  host.onProgress?.(`Building with: ${state.plan.build ?? state.plan.hooks.join(" && ")}`);
  const { script, stdin } = await makeTree(state.request, host);
  await sandbox.start("build", {
    script: script + checkOut + buildScript(state.plan),
    stdin,
    timeoutMs: buildTimeoutMs,
  });
  return { done: false, state: { ...state, isBuilding: true } };
}

async function awaitBuild(state: Planned, host: Host): Promise<Next> {
  const { name } = state.request;
  const built = (await (await host.sandboxes.get(name))?.wait("build", host.waitMs)) ?? "lost";
  if (built === "running") return { done: false, state };
  if (built === "lost") return again(state, "build", host);
  const next = { ...state, isBuilding: false, timings: { ...state.timings, buildMs: built.ms } };
  if (built.code !== 0) return fail(next, "build", logTail(built), host);
  await host.sandboxes.snapshot(name, buildKeys(state, host).own);
  return { done: false, state: next };
}

async function again(state: Planned, stage: "install" | "build", host: Host): Promise<Next> {
  const losses = state.losses + 1;
  if (losses > mostLosses) return fail(state, stage, `The ${stage} was killed ${losses} times.`, host);
  return { done: false, state: { ...state, isBuilding: false, losses } };
}

async function fail(
  { request, timings }: Planned,
  stage: "install" | "build",
  logTail: string,
  host: Host,
): Promise<Next> {
  await host.sandboxes.destroy(request.name);
  return { done: true, result: { kind: "failed", stage, logTail, timings } };
}
