/** The two ways to ask a tree whether it has the bug: a command's exit code, or a reproduction's tests. */

import { printable } from "#lib/config/printable.ts";
import { logTail } from "#lib/workspace/shell.ts";
import type { Changes, Host, WorkspaceRequest } from "#lib/workspace/types.ts";
import { excuseFor } from "../excuses.ts";
import { headSource, inspect } from "../inspect.ts";
import { makePlan, type Plan } from "../plan.ts";
import { passedIn, type Test, titleOf, withStatus } from "../results.ts";
import { narrowTo, suitesFor, type Target } from "../targets.ts";
import { type Setup, stepTrial } from "../trial.ts";
import type { ProofRequest } from "../types.ts";
import { isSameFailure, type Symptoms, symptomsOf } from "./symptoms.ts";
import type { BisectRequest, CommandCheck, Observation, TestsCheck } from "./types.ts";

/** How the bug showed at the bad commit. */
export type Reference = { ms: number; symptoms: Symptoms; timedOut?: boolean; tests?: Test[] };

export type Ready = Pick<Setup, "isBuilt" | "notes">;

export type Checked = (Observation & { seen?: Reference }) | "running" | "lost";

export type Context = {
  request: BisectRequest;
  host: Host;
  /** How many attempts came before this one, and how often its sandbox has vanished. */
  attempt: number;
  losses: number;
  /** For a reproduction's tests. */
  plan?: Plan | undefined;
  reference?: Reference | undefined;
};

/** Each try has its own name, of the form that `stepTrial` looks for. */
export const treeSandbox = ({ request, attempt, losses }: Context) =>
  `${request.name}-tree-${attempt}.${losses}`;

function asProof({ name, bad, project }: BisectRequest, { head, script }: TestsCheck): ProofRequest {
  return { name, base: bad, head, script, project, fillsCache: { base: false, head: false } };
}

export async function planTests(request: BisectRequest, host: Host): Promise<Plan | undefined> {
  if ("run" in request.check) return undefined;
  const proof = asProof(request, request.check);
  return makePlan(await inspect(proof, host), proof);
}

/** A reproduction's files come from its author and can steer an install. A command's are the caller's own. */
export function treeOf(
  commit: string,
  context: Pick<Context, "request" | "plan">,
): Pick<WorkspaceRequest, "commit" | "changes" | "fillsCache"> {
  const { check, fillsCache } = context.request;
  return { commit, changes: changesFor(commit, context), fillsCache: fillsCache && "run" in check };
}

function changesFor(commit: string, { request, plan }: Pick<Context, "request" | "plan">): Changes {
  const { check } = request;
  if ("run" in check) return { from: { commit }, files: check.files };
  const paths = plan?.testFiles.map(({ path }) => path) ?? [];
  return { from: headSource(asProof(request, check)), patchBase: request.bad, paths };
}

function limitMs({ request, reference }: Context): number {
  const followed = reference && (reference.timedOut ? reference.ms : Math.max(60_000, 10 * reference.ms));
  return request.timeoutMs ?? followed ?? 10 * 60_000;
}

/** Starts the check in the ready workspace, if it has not started, and waits for it. */
export function runCheck(ready: Ready, context: Context): Promise<Checked> {
  const { check } = context.request;
  return "run" in check ? runCommand(check, context) : runTests(check, ready, context);
}

async function runCommand({ run }: CommandCheck, context: Context): Promise<Checked> {
  const { request, host, reference } = context;
  const sandbox = await host.sandboxes.get(treeSandbox(context));
  await sandbox?.start("check", {
    script: 'bash -ec "$1" >/tmp/services.log 2>&1 || { tail /tmp/services.log; exit 125; }; bash -c "$2"',
    args: [request.project.services ?? "", run],
    timeoutMs: limitMs(context),
  });
  const finished = (await sandbox?.wait("check", host.waitMs)) ?? "lost";
  if (typeof finished === "string") return finished;

  const { code, timedOut, ms } = finished;
  const detail = printable(logTail(finished));
  if (code === 0) return { outcome: "good", detail: "" };
  if (code === 125) return { outcome: "declined", detail };
  const symptoms = symptomsOf(`${finished.stdout}\n${finished.stderr}`);
  const isSame =
    !reference || (reference.timedOut === timedOut && isSameFailure(reference.symptoms, symptoms));
  const couldNotStart = code === 126 || code === 127;
  return {
    outcome: isSame && !couldNotStart ? "bad" : "other-failure",
    detail,
    seen: { ms, symptoms, timedOut },
  };
}

function targetsFor(plan: Plan, tests: Test[] | undefined): Target[] {
  const all = (["tests", "script", "types"] as const).flatMap((role) => suitesFor(plan, role));
  return tests ? narrowTo(tests, all) : all;
}

async function runTests(check: TestsCheck, ready: Ready, context: Context): Promise<Checked> {
  const { request, host, plan, reference, attempt, losses } = context;
  if (!plan) throw new Error("The reproduction's tests were not planned.");
  const trial = {
    name: `tree-${attempt}`,
    row: "before" as const,
    targets: targetsFor(plan, reference?.tests),
    limitMs: limitMs(context),
  };
  const setup = { readyAt: 0, buildMs: 0, isBuilt: ready.isBuilt, notes: ready.notes };
  const step = await stepTrial({ losses, setup }, trial, { request: asProof(request, check), plan, host });
  if (!step.done) return "workspace" in step.state ? "lost" : "running";

  const { run } = step.result;
  const isNamed = (test: Test) => check.failedBefore.includes(titleOf(test));
  const failures = withStatus(run, "failed").filter(
    (test) => isNamed(test) && !excuseFor(test, plan, run.lacks),
  );
  const symptoms = {
    errors: symptomsOf(failures.map(({ message }) => message).join("\n")).errors,
    tests: [],
  };
  const [first] = failures;
  if (first && (!reference || isSameFailure(reference.symptoms, symptoms))) {
    const tests = failures.map((test) => ({ ...test, message: undefined }));
    return {
      outcome: "bad",
      detail: `${titleOf(first)}\n${first.message ?? ""}`,
      seen: { ms: run.ms, symptoms, tests },
    };
  }
  const wanted = reference?.tests ?? run.tests.filter(isNamed);
  const passes = wanted.length > 0 && wanted.every((test) => passedIn(run, test));
  return passes
    ? { outcome: "good", detail: "" }
    : { outcome: "other-failure", detail: first?.message ?? run.logTail };
}
