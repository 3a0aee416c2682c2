import { activeRun, type Facts } from "#lib/cases/facts.ts";
import type { NewIntent } from "#lib/cases/intents.ts";
import { commitMessage, pullBody, pullTitle } from "#lib/messages/pull-request.ts";
import type { Place } from "./outputs.ts";

export function publishIntents(facts: Facts, { subject, settings }: Place): NewIntent[] {
  const run = activeRun(facts);
  if (!run?.origin || !run.base || facts.handOff) return [];
  const { candidate, published, origin, base, head, pull, mergeParent } = run;
  // Each approval allows another try of a write that GitHub refused.
  const attempt = run.approvals.length;
  const intents: NewIntent[] = [];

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
      untrusted: [message],
    });
  }
  if (candidate?.stage === "cleared" && candidate.commit) {
    const { id: candidateId, commit } = candidate;
    const branch = head?.branch ?? `docket-issue-${subject}${run.number > 1 ? `-${run.number}` : ""}`;
    intents.push({
      key: `branch:${candidateId}:${attempt}`,
      write: { kind: "branch", candidateId, branch, commit, from: head?.commit },
      untrusted: [],
    });
  }
  // The description of a pull request that was handed over stays its author's.
  if (published && head && pull?.isOwn !== false && pull?.openedWith !== published.id) {
    const title = pullTitle(published);
    const { body, untrusted } = pullBody(published, facts.issue ? `#${facts.issue}` : facts.upstream);
    intents.push({
      key: `pull:${published.id}:${pull ? "revised" : attempt}`,
      write: { kind: "pull", branch: head.branch, target: base.branch, title, body },
      untrusted: [title, ...untrusted],
    });
  }
  return intents;
}
