/**
 * A throw-away sandbox with a tree's source, dependencies and build. Until the build starts, a step
 * works out where things stand from the cache alone, so there is little state that could go stale.
 */
import { SnapshotMissing } from "#lib/sandbox/sandbox.ts";
import { findEnvironment, install, notesFile } from "./environment.ts";
import { type Plan, planFor } from "./plan.ts";
import { logTail, read } from "./shell.ts";
import { survey } from "./survey.ts";
import { checkOut, commitsOf, hideLeftovers, makeTree } from "./tree.ts";
import type { Host, Step, WorkspaceRequest, WorkspaceResult } from "./types.ts";

export { finish } from "./finish.ts";
export { mergeBase, openSource } from "./source.ts";

export type WorkspaceState = {
  request: WorkspaceRequest;
  installMs: number;
  /** How often a command or a snapshot vanished. */
  losses: number;
  plan?: Plan | undefined;
  /** Set once the build has started. */
  notes?: string[] | undefined;
};

type Next = Step<WorkspaceState, WorkspaceResult>;

const buildTimeoutMs = 15 * 60_000;
const mostLosses = 5;

export function startWorkspace(request: WorkspaceRequest): WorkspaceState {
  return { request, installMs: 0, losses: 0 };
}

export async function stepWorkspace(state: WorkspaceState, host: Host): Promise<Next> {
  const { request } = state;
  const plan = state.plan ?? (await makePlan(request, host));
  if (state.notes) return awaitBuild(state, plan, state.notes, host);

  const from = await findEnvironment(plan, request, host);
  if (from) return open({ ...state, plan }, plan, from, host);

  if (!state.plan) host.onProgress?.("Installing dependencies");
  const installed = await install(plan, request, host);
  if (installed === "running") return { done: false, state: { ...state, plan } };
  if (installed === "lost") return again({ ...state, plan }, "install");
  const next = { ...state, plan, installMs: state.installMs + installed.ms };
  if (installed.logTail === undefined) return { done: false, state: next };
  await host.sandboxes.destroy(request.name);
  return failed(next, "install", installed.logTail);
}

async function makePlan(request: WorkspaceRequest, host: Host): Promise<Plan> {
  const history = { source: host.source, commits: commitsOf(request) };
  const sandbox = await host.sandboxes.create(request.name, { history });
  try {
    const [surveyed, machine] = await Promise.all([
      survey(sandbox, request, host),
      host.sandboxes.toolchain(),
    ]);
    return planFor(surveyed, request.project, machine);
  } finally {
    await host.sandboxes.destroy(request.name);
  }
}

async function open(state: WorkspaceState, plan: Plan, from: string, host: Host): Promise<Next> {
  const { request } = state;
  const history = { source: host.source, commits: commitsOf(request) };
  const spec = { history, from, path: plan.path, env: { ...plan.env, ...request.project.env } };
  const sandbox = await host.sandboxes.create(request.name, spec).catch((error: unknown) => {
    if (!(error instanceof SnapshotMissing)) throw error;
  });
  if (!sandbox) return again(state, "install");

  const { script, stdin } = await makeTree(request, host);
  const printed = await read(sandbox, "check out the source", {
    script: `${script}${checkOut}cat ${notesFile}`,
    stdin,
  });
  const notes = [...plan.notes, ...printed.toString().split("\n").filter(Boolean)];
  if (!plan.build) return ready(state, plan, notes, 0);

  host.onProgress?.(`Building with: ${plan.build}`);
  await sandbox.start("build", {
    script: `bash -ec "$1" 2>&1 || exit\n${hideLeftovers}`,
    args: [plan.build],
    timeoutMs: buildTimeoutMs,
  });
  return { done: false, state: { ...state, notes } };
}

async function awaitBuild(state: WorkspaceState, plan: Plan, notes: string[], host: Host): Promise<Next> {
  const sandbox = await host.sandboxes.get(state.request.name);
  const built = (await sandbox?.wait("build", host.waitMs)) ?? "lost";
  if (built === "running") return { done: false, state };
  if (built === "lost") return again(state, "build");
  return built.code === 0
    ? ready(state, plan, notes, built.ms)
    : failed(state, "build", logTail(built), built.ms);
}

function again(state: WorkspaceState, stage: "install" | "build"): Next {
  if (state.losses >= mostLosses)
    return failed(state, stage, `The ${stage} was killed ${state.losses + 1} times.`);
  return { done: false, state: { ...state, notes: undefined, losses: state.losses + 1 } };
}

function ready({ installMs }: WorkspaceState, { tree, build }: Plan, notes: string[], buildMs: number): Next {
  return { done: true, result: { kind: "ready", tree, build, notes, timings: { installMs, buildMs } } };
}

function failed(
  { installMs }: WorkspaceState,
  stage: "install" | "build",
  logTail: string,
  buildMs = 0,
): Next {
  return { done: true, result: { kind: "failed", stage, logTail, timings: { installMs, buildMs } } };
}
