import { activeRun } from "#lib/cases/facts.ts";
import { nextIntent } from "#lib/cases/intents.ts";
import type { Run } from "#lib/cases/run.ts";
import { hasRoomForSandboxes } from "#lib/cases/sandboxes.ts";
import { type Status, statuses, statusOf } from "#lib/cases/status.ts";
import type { Step, StepContext } from "./step.ts";
import { author } from "./steps/author.ts";
import { bisect } from "./steps/bisect.ts";
import { compare } from "./steps/compare.ts";
import { handOff } from "./steps/hand-off.ts";
import { lapse } from "./steps/lapse.ts";
import { proveCandidate, proveHead } from "./steps/prove.ts";
import { read, readDueInMs } from "./steps/read.ts";
import { closeSandboxes, openSandboxes } from "./steps/sandboxes.ts";
import { send } from "./steps/send.ts";
import { adopt, start } from "./steps/start.ts";
import { triage } from "./steps/triage.ts";

const lookForRoomMs = 10_000;

/** What to do now. Otherwise how long to wait, or null if the case waits for someone else. */
export async function nextStep(context: StepContext): Promise<Step | number | null> {
  const { docket, facts, row, repository, settingsError } = context;
  const status = statusOf(facts);
  const isOurs = statuses[status].group === "working";
  const run = activeRun(facts);
  const { sandboxes } = row.work;

  if (repository.pausedBy) return sandboxes ? closeSandboxes : null;
  if (sandboxes && (!isOurs || sandboxes.originId !== (run && originOf(run)))) return closeSandboxes;
  const intent = await nextIntent(docket.db, row.id);
  if (intent) return send(intent);

  const lapsing = lapse(context);
  if (lapsing) return lapsing;
  const readInMs = run && !facts.isOneOff ? readDueInMs(context, run) : undefined;
  if (run?.pull && readInMs === 0) return read(run, run.pull, facts.handOff);
  const expiries = facts.holds.open.map(({ expiresAt }) => expiresAt && Math.max(0, expiresAt - Date.now()));
  const timers = [...expiries, readInMs].filter((ms) => ms !== undefined);
  const wait = timers.length ? Math.min(...timers) : null;
  if (!isOurs || (run?.pull && !run.head)) return wait;

  if (settingsError) return handOff({ cause: "settings", detail: settingsError });
  if (!run || status === "triaging") return triage;
  return (await workOn(context, run, status)) ?? wait;
}

const originOf = (run: Run) => run.origin?.id ?? run.id;

async function workOn(
  { docket, row }: StepContext,
  run: Run,
  status: Status,
): Promise<Step | number | undefined> {
  const { origin, base, head, pull, candidate } = run;
  const { sandboxes } = row.work;
  const toBisect = run.approvals[0]?.reproduction;
  const needsAuthor = run.goal === "fix" || run.goal === "reproduce";

  if (needsAuthor && !docket.env.DOCKET_MODEL) return handOff({ cause: "no-model", detail: "" });
  if (needsAuthor && !run.isStarted) return pull ? adopt(run, pull.number) : start(run);
  // Its write found that the branch had moved, and the next reading will say how.
  if (status === "publishing")
    return pull ? undefined : handOff({ cause: "publish", detail: "The write was not sent." });
  if (candidate?.stage === "comparing") return compare(run, candidate);

  if (!sandboxes) {
    const hasRoom = await hasRoomForSandboxes(docket.db, row.repositoryId, docket.env.DOCKET_CONCURRENCY);
    return hasRoom ? openSandboxes(originOf(run)) : lookForRoomMs;
  }
  if (toBisect) return bisect(run, toBisect, sandboxes);
  if (head && !head.proof) return proveHead(run, head, sandboxes);
  if (candidate?.stage === "proving") return proveCandidate(run, candidate, sandboxes);
  return origin && base && author({ ...run, origin, base }, sandboxes);
}
