import { activeRun } from "#lib/cases/facts.ts";
import { readFacts } from "#lib/cases/log.ts";
import { findRepository } from "#lib/cases/repositories.ts";
import { markStale } from "#lib/history/histories.ts";
import { forgetIssue } from "#lib/history/issues.ts";
import { cancel, tell } from "./actions.ts";
import { type Change, issuesPayload, type Thread } from "./payloads.ts";
import { onTrigger } from "./triggers.ts";
import { outcome, type Visit } from "./visit.ts";

export async function onIssue(visit: Visit, payload: unknown): Promise<string> {
  const { docket, repositoryId, action } = visit;
  const { issue, ...change } = issuesPayload.parse(payload);
  const words = await actOn(visit, issue, change);
  if (await findRepository(docket.db, repositoryId)) {
    await markStale(docket.db, repositoryId);
    if (action === "deleted" || action === "transferred")
      await forgetIssue(docket.db, repositoryId, issue.number);
  }
  return words;
}

async function actOn(visit: Visit, issue: Thread, change: Change): Promise<string> {
  switch (visit.action) {
    case "opened":
      return opened(visit, issue);
    case "edited":
      return edited(visit, issue);
    case "labeled":
    case "unlabeled":
    case "assigned":
    case "unassigned":
      return onTrigger(visit, issue, change);
    case "closed":
      return closed(visit, issue);
    // The new repository gets an `opened` of its own. Its code and its maintainers differ, so work starts anew.
    case "transferred":
    case "deleted":
      for (const id of await visit.findCases(issue.number))
        await tell(visit.docket, id, () => ({ key: "withdrawn", type: "withdrawn" }));
      return stopAll(visit, issue, visit.action === "deleted" ? "closed" : "transferred");
    default:
      return "Ignored: Docket does not act on this.";
  }
}

async function opened(visit: Visit, issue: Thread): Promise<string> {
  if (issue.isByBot) return "Ignored: a bot opened it.";
  const [live] = await Promise.all([visit.forge.issue(issue.number), visit.refresh()]);
  if (!live?.isOpen) return "Ignored: the issue is no longer open.";
  const caseId = await visit.openCase(issue);
  await visit.docket.wake({ name: "advance", caseId });
  return `Opened case ${caseId}.`;
}

async function edited({ docket, key, findCase }: Visit, { number, report, at }: Thread): Promise<string> {
  const caseId = await findCase(number);
  return outcome(
    !!caseId && (await tell(docket, caseId, () => ({ key, type: "edited", report, at }))),
    "Recorded the edit.",
  );
}

async function closed(visit: Visit, issue: Thread): Promise<string> {
  const { docket, forge, key } = visit;
  const caseId = await visit.findCase(issue.number);
  if (!caseId) return "Ignored: the issue has no case.";
  if ((await forge.issue(issue.number))?.isOpen) return "Ignored: the issue is open again.";

  // A merge closes the issue, and either delivery can come first.
  const pull = activeRun(await readFacts(docket.db, caseId))?.pull;
  if (pull && (await forge.issue(pull.number))?.isMerged) {
    await tell(docket, caseId, () => ({ key, type: "pull-closed", merged: true }));
  }
  return stopAll(visit, issue, "closed");
}

async function stopAll(visit: Visit, { number, at }: Thread, via: "closed" | "transferred"): Promise<string> {
  const stop = { key: visit.key, by: visit.sender.login, at, via };
  const stopped = await Promise.all(
    (await visit.findCases(number)).map((id) => cancel(visit.docket, id, stop)),
  );
  return outcome(stopped.includes(true), "Cancelled.");
}
