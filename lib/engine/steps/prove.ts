import { readCandidate } from "#lib/cases/candidates.ts";
import type { NewEvent } from "#lib/cases/log.ts";
import type { Head } from "#lib/cases/pull.ts";
import type { Run } from "#lib/cases/run.ts";
import type { Submission } from "#lib/cases/submission.ts";
import { startProof, stepProof } from "#lib/proof/proof.ts";
import type { Proof, ProofRequest } from "#lib/proof/types.ts";
import type { Host } from "#lib/workspace/types.ts";
import type { Step, StepContext } from "../step.ts";
import type { SandboxWork } from "../work.ts";
import { thenHandOff } from "./hand-off.ts";
import { hostOf, projectOf } from "./sandboxes.ts";

/** Only the default branch's own history may fill the cache that cases share. */
export const isTrustedBase = ({ repository }: StepContext, run: Run) =>
  run.base?.branch === repository.defaultBranch;

type Subject = Pick<ProofRequest, "base" | "head"> & {
  name: string;
  /** Whose script and variables the tests run with. */
  like: Submission | undefined;
  patch?: (context: StepContext) => Host["patch"];
  event(proof: Proof): NewEvent;
};

export const proveCandidate = (run: Run, candidate: Submission, sandboxes: SandboxWork) =>
  prove(run, sandboxes, {
    name: String(candidate.id),
    base: candidate.base,
    head: { tree: candidate.tree },
    like: candidate,
    patch:
      ({ docket }) =>
      async () =>
        (await readCandidate(docket.db, candidate.id)).patch,
    event: (proof) => ({ type: "proved", candidateId: candidate.id, proof }),
  });

/** For a commit that someone else pushed. */
export const proveHead = (run: Run, { commit, mergeBase }: Head, sandboxes: SandboxWork) =>
  prove(run, sandboxes, {
    name: commit.slice(0, 12),
    base: mergeBase,
    head: { commit },
    like: run.published,
    event: (proof) => ({ type: "head-proved", commit, proof }),
  });

const prove = (
  run: Run,
  sandboxes: SandboxWork,
  { name, base, head, like, patch, event }: Subject,
): Step => ({
  limit: thenHandOff,
  async run(context) {
    const state =
      sandboxes.proving?.name === name
        ? sandboxes.proving.state
        : startProof({
            name: `${sandboxes.prefix}-proof-${name}`,
            base,
            head,
            fillsCache: { base: isTrustedBase(context, run), head: false },
            project: projectOf(context, run, like?.env),
            script: like?.script,
          });
    const step = await stepProof(state, { ...hostOf(context), patch: patch?.(context) });
    const proving = step.done ? undefined : { name, state: step.state };
    await context.commit({
      work: { ...context.row.work, sandboxes: { ...sandboxes, proving } },
      events: step.done ? [event(step.result)] : [],
    });
  },
});
