import { readCandidate } from "#lib/cases/candidates.ts";
import type { Reproduction } from "#lib/cases/events.ts";
import type { Run } from "#lib/cases/run.ts";
import { startBisect, stepBisect } from "#lib/proof/bisect/bisect.ts";
import { pullOfCommit } from "#lib/readiness/pull.ts";
import type { Step } from "../step.ts";
import type { SandboxWork } from "../work.ts";
import { thenHandOff } from "./hand-off.ts";
import { hostOf, projectOf } from "./sandboxes.ts";

export const bisect = (run: Run, reproduction: Reproduction, sandboxes: SandboxWork): Step => ({
  limit: thenHandOff,
  async run(context) {
    const { docket, row, repository, forge, commit } = context;
    const { candidateId, base, branch, tree, failedBefore, script, env } = reproduction;
    const state =
      sandboxes.bisecting ??
      startBisect({
        name: `${sandboxes.prefix}-bisect`,
        bad: base,
        report: [run.approvals[0]?.comment?.body, run.report.title, run.report.body].join("\n"),
        check: { head: { tree }, script, failedBefore },
        fillsCache: branch === repository.defaultBranch,
        project: projectOf(context, run, env),
      });
    const patch = async () => (await readCandidate(docket.db, candidateId)).patch;
    const step = await stepBisect(state, { ...hostOf(context), patch });
    if (!step.done)
      return commit({ work: { ...row.work, sandboxes: { ...sandboxes, bisecting: step.state } } });

    const { result } = step;
    const pull = result.culprit ? await pullOfCommit(forge, result.culprit) : undefined;
    await commit({ events: [{ type: "bisected", result, pull }] });
  },
});
