import { activeRun } from "#lib/cases/facts.ts";
import { nextIntent } from "#lib/cases/intents.ts";
import { statuses, statusOf } from "#lib/cases/status.ts";
import type { Step, StepContext } from "./step.ts";
import { author } from "./steps/author.ts";
import { compare } from "./steps/compare.ts";
import { handOff } from "./steps/hand-off.ts";
import { prove } from "./steps/prove.ts";
import { closeSandboxes, openSandboxes } from "./steps/sandboxes.ts";
import { send } from "./steps/send.ts";
import { start } from "./steps/start.ts";
import { triage } from "./steps/triage.ts";

/** What to do now, or nothing if the case waits for someone else. */
export async function nextStep(context: StepContext): Promise<Step | undefined> {
  const { docket, facts, row, settingsError } = context;
  const status = statusOf(facts);
  const isOurs = statuses[status].group === "working";
  const run = activeRun(facts);
  const { sandboxes } = row.work;

  if (sandboxes && (!isOurs || sandboxes.originId !== run?.origin?.id)) return closeSandboxes;
  const intent = await nextIntent(docket.db, row.id);
  if (intent) return send(intent);
  if (!isOurs) return;

  if (settingsError) return handOff({ cause: "settings", detail: settingsError });
  if (!run || status === "triaging") return triage;
  if (!docket.env.DOCKET_MODEL) return handOff({ cause: "no-model", detail: "" });
  if (!run.origin || !run.base) return start(run);
  if (status === "publishing") return handOff({ cause: "publish", detail: "The write was not sent." });
  if (run.candidate?.stage === "comparing") return compare(run, run.candidate);
  if (!sandboxes) return openSandboxes(run.origin.id);
  if (run.candidate?.stage === "proving") return prove(run, run.candidate, sandboxes);
  return author({ ...run, origin: run.origin, base: run.base }, sandboxes);
}
