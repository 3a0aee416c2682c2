/**
 * A delivery says what happened, and GitHub's present state says whether it still holds. That is what
 * makes late and unordered deliveries harmless.
 */
import type { Goal } from "#lib/cases/events.ts";
import { activeRun } from "#lib/cases/facts.ts";
import { readFacts } from "#lib/cases/log.ts";
import type { Settings } from "#lib/config/settings.ts";
import { approve, cancel, tell } from "./actions.ts";
import { type IssuePayload, issuesPayload } from "./payloads.ts";
import { reportIn, type Visit } from "./visit.ts";

export async function onIssue(visit: Visit, payload: unknown): Promise<string> {
  const { issue, label } = issuesPayload.parse(payload);
  switch (visit.action) {
    case "opened":
      return opened(visit, issue);
    case "edited":
      return edited(visit, issue);
    case "labeled":
      return labelled(visit, issue, label?.name);
    case "unlabeled":
      return unlabelled(visit, issue, label?.name, () => visit.openCase(issue));
    case "closed":
    case "deleted":
      return closed(visit, issue);
    default:
      return "Ignored: Docket does not act on this.";
  }
}

function goalOf(label: string | undefined, { labels }: Settings): Goal | undefined {
  return (["fix", "reproduce"] as const).find((goal) => labels[goal].toLowerCase() === label?.toLowerCase());
}

async function opened(visit: Visit, issue: IssuePayload): Promise<string> {
  if (issue.user.isBot) return "Ignored: a bot opened it.";
  const [live] = await Promise.all([visit.forge.issue(issue.number), visit.refresh()]);
  if (!live?.isOpen) return "Ignored: the issue is no longer open.";
  const caseId = await visit.openCase(issue);
  await visit.docket.wake({ name: "advance", caseId });
  return `Opened case ${caseId}.`;
}

async function edited(visit: Visit, issue: IssuePayload): Promise<string> {
  const caseId = await visit.findCase(issue.number);
  if (!caseId) return "Ignored: the issue has no case.";
  await tell(visit.docket, caseId, () => ({
    key: visit.key,
    type: "edited",
    report: reportIn(issue),
    at: issue.updated_at,
  }));
  return "Recorded the edit.";
}

async function labelled(visit: Visit, issue: IssuePayload, label = ""): Promise<string> {
  const { docket, forge, sender, key } = visit;
  if (sender.isBot) return "Ignored: a bot added the label.";
  const goal = goalOf(label, (await visit.refresh()).settings);
  if (!goal) return "Ignored: it is not one of Docket's labels.";
  const [live, mayAsk] = await Promise.all([forge.issue(issue.number), forge.canWrite(sender)]);
  if (!live?.isOpen || !live.labels.includes(label))
    return "Ignored: the label is gone, or the issue is closed.";

  const caseId = await visit.openCase(issue);
  if (!mayAsk) {
    await tell(docket, caseId, (facts) => {
      const isInUse = activeRun(facts)?.goal === goal;
      return { key, type: "refused", by: sender.login, on: issue.number, label: isInUse ? undefined : label };
    });
    return `Refused: ${sender.login} has no write permission.`;
  }
  const approval = { key, goal, by: sender.login, at: issue.updated_at, report: reportIn(issue) };
  return (await approve(docket, caseId, { ...approval, via: "label" }))
    ? `Approved: ${goal}.`
    : "Ignored: it changes nothing.";
}

/** Whoever can take the label off can stop the case, even before the delivery that opens it has come. */
export async function unlabelled(
  visit: Visit,
  target: { number: number; updated_at: string },
  label: string | undefined,
  caseOf: () => Promise<number | undefined>,
): Promise<string> {
  const { docket, forge, sender, key } = visit;
  if (sender.login === `${(await docket.github.identity()).slug}[bot]`) return "Ignored: Docket removed it.";
  const { settings } = await visit.refresh();
  const goal = goalOf(label, settings);
  const caseId = goal && (await caseOf());
  if (!caseId) return "Ignored: nobody asked Docket to stop.";

  const goalsLeft = ((await forge.issue(target.number))?.labels ?? []).map((name) => goalOf(name, settings));
  if (goalsLeft.includes(goal) || goalsLeft.includes("fix"))
    return "Ignored: a label still asks for the work.";
  const isOnIssue = (await readFacts(docket.db, caseId)).issue === target.number;
  const stop = { key, by: sender.login, at: target.updated_at, unlabelled: isOnIssue ? goal : undefined };
  return (await cancel(docket, caseId, { ...stop, via: "label" }))
    ? "Cancelled."
    : "Ignored: it changes nothing.";
}

async function closed(visit: Visit, issue: IssuePayload): Promise<string> {
  const { docket, forge, sender, key } = visit;
  const caseId = await visit.findCase(issue.number);
  if (!caseId) return "Ignored: the issue has no case.";
  if ((await forge.issue(issue.number))?.isOpen) return "Ignored: the issue is open again.";

  // A merge closes the issue, and either delivery can come first.
  const pull = activeRun(await readFacts(docket.db, caseId))?.pull;
  if (pull && (await forge.issue(pull.number))?.isMerged) {
    await tell(docket, caseId, () => ({ key, type: "pull-closed", merged: true }));
    return "Merged.";
  }
  const stop = { key, by: sender.login, at: issue.updated_at };
  return (await cancel(docket, caseId, { ...stop, via: "closed" }))
    ? "Cancelled."
    : "Ignored: it changes nothing.";
}
