/**
 * Labels and assignments, on issues and pull requests alike. A delivery says what happened, and GitHub's
 * present state says whether it still holds. That is what makes late and unordered deliveries harmless.
 */
import type { Approval, Goal } from "#lib/cases/events.ts";
import { activeRun } from "#lib/cases/facts.ts";
import { readFacts } from "#lib/cases/log.ts";
import type { Settings } from "#lib/config/settings.ts";
import type { Issue } from "#lib/github/forge.ts";
import { readPull } from "#lib/readiness/pull.ts";
import { approve, cancel, tell } from "./actions.ts";
import type { Change, Thread } from "./payloads.ts";
import { outcome, type Visit } from "./visit.ts";

const same = (one: string | undefined, other: string | undefined) =>
  !!one && one.toLowerCase() === other?.toLowerCase();

function goalOf({ label, assignee }: Change, settings: Settings): Goal | undefined {
  if (same(settings.assignee, assignee?.login)) return "fix";
  return (["fix", "reproduce"] as const).find((goal) => same(settings.labels[goal], label?.name));
}

/** The goals that its labels, or its assignees, ask for now. */
function goalsOn(live: Issue | undefined, via: "label" | "assignment", settings: Settings) {
  const changes =
    via === "label"
      ? live?.labels.map((name) => ({ label: { name } }))
      : live?.assignees?.map((login) => ({ assignee: { login } }));
  return (changes ?? []).map((change) => goalOf(change, settings));
}

export async function onTrigger(visit: Visit, thread: Thread, change: Change): Promise<string> {
  const { docket, forge, sender, key, action } = visit;
  const isAdded = action === "labeled" || action === "assigned";
  if (isAdded ? sender.isBot : await visit.isOwn()) return "Ignored: a bot did it.";
  const { settings } = await visit.refresh();
  const via = action?.endsWith("labeled") ? "label" : "assignment";
  const goal = goalOf(via === "label" ? { label: change.label } : { assignee: change.assignee }, settings);
  if (!goal) return "Ignored: it is no request to Docket.";
  const live = await forge.issue(thread.number);
  const asked = goalsOn(live, via, settings);
  const request = { key, by: sender.login, at: thread.at, via } as const;

  if (!isAdded) {
    // Whoever can take the label off can stop the case, even before the delivery that opens it has come.
    if (asked.includes(goal) || asked.includes("fix")) return "Ignored: the work is still asked for.";
    const caseId = await (thread.pull ? visit.findCase(thread.number) : visit.openCase(thread));
    const unlabelled = via === "label" ? { goal, on: thread.number } : undefined;
    return outcome(!!caseId && (await cancel(docket, caseId, { ...request, unlabelled })), "Cancelled.");
  }

  if (!live?.isOpen || !asked.includes(goal)) return "Ignored: the request is gone, or it is closed.";
  const caseId = await visit.openCase(thread);
  const mayAsk = (await forge.canWrite(sender)) || (await mayReproduce(visit, caseId, goal, settings));
  const why = mayAsk ? await whyNotHandOver(visit, thread, goal) : "permission";
  if (!why)
    return outcome(
      await approve(docket, caseId, { ...request, goal, ...subjectOf(thread) }),
      `Approved: ${goal}.`,
    );
  await tell(docket, caseId, (facts) => {
    const label = activeRun(facts)?.goal === goal ? undefined : change.label?.name;
    return { key, type: "refused", by: sender.login, on: thread.number, why, label };
  });
  return `Refused: ${why}.`;
}

/** The triage role may ask for a reproduction, but not where that would take up a fix again. */
export async function mayReproduce(
  visit: Visit,
  caseId: number | undefined,
  goal: Goal | undefined,
  settings: Settings,
) {
  if (goal !== "reproduce" || !settings.intake.triageRole) return false;
  const run = caseId === undefined ? undefined : (await readFacts(visit.docket.db, caseId)).run;
  return !(run?.goal === "fix" && !run.ending) && visit.forge.canWrite(visit.sender, "triage");
}

/** The approval binds the text that the delivery carried. */
export const subjectOf = ({ report, pull }: Thread): Partial<Approval> => ({ report, pull });

export async function whyNotHandOver({ forge }: Visit, { pull }: Thread, goal: Goal | undefined) {
  if (!pull) return;
  if (goal === "reproduce") return "not-an-issue";
  return (await readPull(forge, pull.number)).isFork ? "fork" : undefined;
}
