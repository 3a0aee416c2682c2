import { tell } from "./actions.ts";
import { unlabelled } from "./issues.ts";
import { pullPayload } from "./payloads.ts";
import type { Visit } from "./visit.ts";

export async function onPull(visit: Visit, payload: unknown): Promise<string> {
  const { pull_request: pull, label } = pullPayload.parse(payload);
  if (visit.action === "unlabeled")
    return unlabelled(visit, pull, label?.name, () => visit.findCase(pull.number));
  const caseId = await visit.findCase(pull.number);
  if (!caseId || visit.action !== "closed") return "Ignored: Docket does not act on this.";
  const live = await visit.forge.issue(pull.number);
  if (live?.isOpen) return "Ignored: the pull request is open again.";
  await tell(visit.docket, caseId, () => ({
    key: visit.key,
    type: "pull-closed",
    merged: live?.isMerged ?? false,
  }));
  return "Ended the case.";
}
