import { activeRun, type Facts } from "#lib/cases/facts.ts";
import type { NewIntent } from "#lib/cases/intents.ts";
import type { Submission } from "#lib/cases/submission.ts";
import { commitMessage, pullBody, pullTitle } from "#lib/messages/pull-request.ts";
import type { Place } from "./outputs.ts";

export const branchName = (issue: number, run = 1) => `docket-issue-${issue}${run > 1 ? `-${run}` : ""}`;

export function publishIntents(facts: Facts, { subject, settings }: Place): NewIntent[] {
  const run = activeRun(facts);
  if (!run?.origin || !run.base || facts.handOff) return [];
  const { candidate, published, origin, base, head, pull, mergeParent } = run;
  // Each approval allows another try of a write that GitHub refused.
  const attempt = run.approvals.length;
  const intents: NewIntent[] = [];
  const describe = (submission: Submission) => {
    const title = pullTitle(submission);
    const { body, untrusted } = pullBody(submission, facts.issue ? `#${facts.issue}` : facts.upstream);
    return { title, body, untrusted: [title, ...untrusted] };
  };

  if (candidate?.stage === "cleared" && !candidate.commit) {
    const { id: candidateId, tree } = candidate;
    const message = commitMessage(candidate, {
      signOff: settings.signOff,
      merges: mergeParent && base.branch,
    });
    const parents = [head?.commit ?? origin.commit, ...(mergeParent ? [mergeParent] : [])];
    intents.push({
      key: `commit:${candidateId}:${attempt}`,
      write: { kind: "commit", candidateId, base: candidate.base, tree, parents, message },
      // The description is screened with the commit, so that no branch is pushed whose pull request is held.
      untrusted: [message, ...describe(candidate).untrusted],
    });
  }
  if (candidate?.stage === "cleared" && candidate.commit) {
    const { id: candidateId, commit } = candidate;
    const branch = head?.branch ?? branchName(subject, run.number);
    intents.push({
      key: `branch:${candidateId}:${attempt}`,
      write: { kind: "branch", candidateId, branch, commit, from: head?.commit },
      untrusted: [],
    });
  }
  // The description of a pull request that was handed over stays its author's.
  if (published && head && pull?.isOwn !== false && pull?.openedWith !== published.id) {
    const { title, body, untrusted } = describe(published);
    intents.push({
      key: `pull:${published.id}:${pull ? "revised" : attempt}`,
      write: { kind: "pull", branch: head.branch, target: base.branch, title, body },
      untrusted,
    });
  }
  return intents;
}
