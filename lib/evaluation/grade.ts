/** Grades an author's work by crossing it with the real fix: one side's tests on the other's source. */
import type { Patched } from "#lib/local/case.ts";
import { headSource, inspect } from "#lib/proof/inspect.ts";
import { makePlan } from "#lib/proof/plan.ts";
import { startProof, stepProof } from "#lib/proof/proof.ts";
import type { Proof, ProofRequest } from "#lib/proof/types.ts";
import { read } from "#lib/workspace/shell.ts";
import { makeTree } from "#lib/workspace/tree.ts";
import type { Host, ProjectSettings } from "#lib/workspace/types.ts";
import { finish, openSource } from "#lib/workspace/workspace.ts";

/** `host` holds the real fix, so its source must not be the author's. */
export type Grader = { host: Host; name: string; base: string; fix: string; project: ProjectSettings };

export type Grade = { kind: "right" | "wrong" | "undecided"; proof: Proof };

const prove = (request: ProofRequest, host: Host) =>
  finish(startProof(request), (state) => stepProof(state, host));

function realRequest({ name, base, fix, project }: Grader): ProofRequest {
  return { name, base, head: { commit: fix }, fillsCache: { base: true, head: true }, project };
}

function authorsRequest(grader: Grader, { tree, script, env }: Patched): ProofRequest {
  const project = { ...grader.project, env: { ...env, ...grader.project.env } };
  return { ...realRequest(grader), head: { tree }, fillsCache: { base: true, head: false }, project, script };
}

export const proveRealFix = (grader: Grader) => prove(realRequest(grader), grader.host);

/** Whether the real fix's tests, and all the others, pass on the author's source. */
export async function gradeFix(grader: Grader, candidate: Patched): Promise<Grade> {
  const halves = { source: authorsRequest(grader, candidate), tests: realRequest(grader) };
  const proof = await proveCrossed(halves, grader.host, candidate.patch);
  if (proof.verdict === "proven") return { kind: "right", proof };
  const isWrong = proof.verdict === "reproduced" || proof.stillFailing.length > 0 || proof.broken.length > 0;
  return { kind: isWrong ? "wrong" : "undecided", proof };
}

/** Whether the author's failing tests pass with the real fix, and so were about the real bug. */
export async function showsRealBug(grader: Grader, candidate: Patched): Promise<boolean> {
  const onlyChanged: Grader = { ...grader, project: { ...grader.project, suite: "changed" } };
  const halves = { source: realRequest(grader), tests: authorsRequest(onlyChanged, candidate) };
  const { verdict, stillFailing, broken } = await proveCrossed(halves, grader.host, candidate.patch);
  // The real fix may have changed an old expectation, which says nothing against the new tests.
  return verdict === "proven" || (broken.length > 0 && stillFailing.length === 0);
}

async function proveCrossed(halves: Record<"source" | "tests", ProofRequest>, given: Host, authors: Buffer) {
  const { source, tests } = halves;
  const { base } = tests;
  const host = { ...given, patch: async () => authors };
  const planOf = async (request: ProofRequest) => makePlan(await inspect(request, host), request);
  const sourceHalf = { from: headSource(source), ...(await planOf(source)).oldTests };
  const testHalf = { from: headSource(tests), patchBase: base, ...(await planOf(tests)).before };

  const name = `${tests.name}-cross`;
  const alsoCommits = "commit" in tests.head ? [tests.head.commit] : [];
  const lower = await openSource(
    { name, commit: base, changes: sourceHalf, alsoCommits, checkOut: false },
    host,
  );
  const git = (script: string, stdin?: Buffer) =>
    read(lower.sandbox, "cross the two changes", { script, stdin });
  const commit = `${await git(`git commit-tree -m source ${lower.tree}`)}`.trim();
  const upper = await makeTree({ commit, changes: testHalf }, host);
  const tree = `${await git(`${upper.script}echo "$tree"`, upper.stdin)}`.trim();
  const patch = await git(`git diff-tree --patch --binary --no-renames ${base} ${tree}`);
  await host.sandboxes.destroy(name);

  const request = { ...tests, head: { tree }, fillsCache: { base: true, head: false } };
  return prove(request, { ...host, patch: async () => patch });
}
