/** Carries out a maintainer's command. */
import type { Refusal } from "#lib/cases/events.ts";
import { activeRun } from "#lib/cases/facts.ts";
import { readFacts } from "#lib/cases/log.ts";
import { readPull } from "#lib/readiness/pull.ts";
import { approve, cancel, raiseBudget, release, tell, waive } from "./actions.ts";
import type { Command } from "./commands.ts";
import type { CommentPayload } from "./payloads.ts";
import { pokePull } from "./pulls.ts";
import { subjectOf, whyNotHandOver } from "./triggers.ts";
import { outcome, type Visit } from "./visit.ts";

export async function obey(visit: Visit, command: Command, payload: CommentPayload): Promise<string> {
  const result = await carryOut(visit, command, payload);
  if (typeof result === "boolean") return outcome(result, `Obeyed: ${command.name}.`);
  const { issue, comment } = payload;
  const refusal = { key: `comment:${comment.id}`, by: visit.sender.login, on: issue.number, why: result };
  await tell(visit.docket, await visit.openCase(issue), () => ({ ...refusal, type: "refused" }));
  return `Refused: ${result}.`;
}

async function carryOut(
  visit: Visit,
  command: Command,
  { issue, comment }: CommentPayload,
): Promise<boolean | Refusal["why"]> {
  const { docket, forge, sender } = visit;
  const { id, body, created_at: at } = comment;
  const request = { key: `comment:${id}`, by: sender.login };
  const known = await visit.findCase(issue.number);

  if (command.name === "stop") {
    if (!issue.pull) await visit.openCase(issue);
    const stop = { ...request, via: "comment", at, commentId: id } as const;
    return (
      await Promise.all((await visit.findCases(issue.number)).map((each) => cancel(docket, each, stop)))
    ).includes(true);
  }
  if (command.name === "budget")
    return !!known && raiseBudget(docket, known, { ...request, usd: command.usd });
  if (command.name === "publish") return !!known && release(docket, known, request);
  if (command.name === "waive") return !!known && waive(docket, known, request);

  const { env, goal = await sideGoal(visit, issue.number) } = command;
  const approval = {
    ...request,
    via: "comment",
    goal,
    env,
    at,
    comment: { id, body },
    ...subjectOf(issue),
  } as const;
  if (goal === "prove") {
    if (!issue.pull) return "not-a-pull";
    const { isFork, pushedAt, head: commit } = await readPull(forge, issue.number);
    // The comment names no commit, so it covers the head only if that was already there.
    if (isFork && pushedAt > at) return "moved";
    const acted = await approve(docket, await visit.openCase(issue, "prove"), { ...approval, commit });
    await pokePull(visit, issue.number);
    return acted;
  }
  if (goal === "bisect") {
    const facts = known ? await readFacts(docket.db, known) : undefined;
    const shown = facts?.run?.reproduction ?? facts?.earlierReproduction;
    if (!facts || !shown?.proof || issue.pull) return "no-reproduction";
    // A bisect would be a second, public case about it.
    if (facts.confidential) return false;
    const { id: candidateId, base, tree, script, proof } = shown;
    const failedBefore = proof.failedBefore.map(({ test }) => test);
    const branch = facts.run?.base?.branch ?? "";
    const reproduction = {
      candidateId,
      base,
      branch,
      tree,
      script,
      env: { ...shown.env, ...facts.run?.env },
      failedBefore,
      isPrivate: facts.hasReadPrivate,
    };
    return approve(docket, await visit.openCase(issue, "bisect"), { ...approval, reproduction });
  }
  return (await whyNotHandOver(visit, issue, goal)) ?? approve(docket, await visit.openCase(issue), approval);
}

/** A command with no goal continues what is under way, and must not turn a proof into a take-over. */
async function sideGoal({ docket, findCase }: Visit, number: number) {
  for (const track of ["fix", "prove", "bisect"] as const) {
    const id = await findCase(number, track);
    if (id && activeRun(await readFacts(docket.db, id))) return track === "fix" ? undefined : track;
  }
}
