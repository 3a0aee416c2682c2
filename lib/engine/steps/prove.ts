import { readCandidate } from "#lib/cases/candidates.ts";
import type { Run, Submission } from "#lib/cases/run.ts";
import { startProof, stepProof } from "#lib/proof/proof.ts";
import type { Step, StepContext } from "../step.ts";
import type { SandboxWork } from "../work.ts";
import { thenHandOff } from "./hand-off.ts";
import { hostOf } from "./sandboxes.ts";

/** Only the default branch's own history may fill the cache that cases share. */
export const isTrustedBase = ({ repository }: StepContext, run: Run) =>
  run.base?.branch === repository.defaultBranch;

export const prove = (run: Run, candidate: Submission, sandboxes: SandboxWork): Step => ({
  limit: thenHandOff,
  async run(context) {
    const { docket, row, settings, commit } = context;
    const candidateId = candidate.id;
    const state =
      sandboxes.proving?.candidateId === candidateId
        ? sandboxes.proving.state
        : startProof({
            name: `${sandboxes.prefix}-proof-${candidateId}`,
            base: candidate.base,
            head: { tree: candidate.tree },
            fillsCache: { base: isTrustedBase(context, run), head: false },
            project: { ...settings.project, env: { ...candidate.env, ...settings.project.env, ...run.env } },
            script: candidate.script,
          });
    const patch = async () => (await readCandidate(docket.db, candidateId)).patch;
    const step = await stepProof(state, { ...hostOf(context), patch });
    const proving = step.done ? undefined : { candidateId, state: step.state };
    await commit({
      work: { ...row.work, sandboxes: { ...sandboxes, proving } },
      events: step.done ? [{ type: "proved", candidateId, proof: step.result }] : [],
    });
  },
});
