/** The one gate that every outside write passes. */
import { readCandidate } from "#lib/cases/candidates.ts";
import { brokenRule } from "#lib/cases/change-rules.ts";
import { claimIntent, type Intent, type IntentState, settleIntent } from "#lib/cases/intents.ts";
import { type NewEvent, readFacts } from "#lib/cases/log.ts";
import { saveRepository, settingsToActOn } from "#lib/cases/repositories.ts";
import { messageOf } from "#lib/config/log.ts";
import { ConnectorError } from "#lib/connectors/relay.ts";
import { checked, isRefusal } from "#lib/github/client.ts";
import { senderFor } from "#lib/publish/send.ts";
import { Refused } from "#lib/publish/sender.ts";
import type { Step, StepContext } from "../step.ts";
import { clearance } from "./clearance.ts";
import { relayTo } from "./connector.ts";

export type Outcome = { state: IntentState; events?: NewEvent[]; error?: string };

/** Writes go in order, so a connector that stays down would stop the whole case. */
const connectorTries = 5;

const publishes = ({ write }: Intent) => ["commit", "branch", "pull"].includes(write.kind);

export const send = (intent: Intent): Step => ({
  async run(context) {
    const { state, events, error } = await deliver(intent, context).catch((error) =>
      refused(intent, error, context),
    );
    // A push may have met another, which only a reading can tell.
    const work = intent.write.kind === "branch" ? { ...context.row.work, read: undefined } : undefined;
    await context.commit({
      events,
      work,
      async also(tx) {
        // The hold that it waits behind may have been decided during this step.
        const isStale =
          state === "held" &&
          !events &&
          (await readFacts(tx, intent.caseId)).lastEventId > context.facts.lastEventId;
        await settleIntent(tx, intent, isStale ? "pending" : state, error);
      },
    });
  },
});

async function deliver(intent: Intent, context: StepContext): Promise<Outcome> {
  const { docket, lease, facts } = context;
  // A sender makes several requests, and the database may be out of reach for long enough to lose the lease.
  const forge = { ...context.forge, connect: checked(context.forge.connect, lease.confirm) };
  const { write } = intent;
  const sender = senderFor(write.kind);
  const outlet = { db: docket.db, forge, facts, relayTo: (service: string) => relayTo(context, service) };

  const found = intent.firstClaimedAt && (await sender.look?.(write, outlet, intent.firstClaimedAt));
  if (found) return { state: "sent", events: found };
  if (intent.state === "unsure" || context.repository.removed) return { state: "void" };

  // Recovery must never publish a candidate that a newer one, or someone's push, has replaced.
  const { candidate } = facts.run ?? {};
  if ("candidateId" in write && (candidate?.id !== write.candidateId || candidate.stage !== "cleared"))
    return { state: "void" };

  const { settings, error } = await currentSettings(context);
  if (write.kind === "commit") {
    const broken = error ?? brokenRule(await readCandidate(docket.db, write.candidateId), settings);
    if (broken) throw new Refused(broken);
  }
  if (settings.dryRun)
    return { state: "recorded", events: publishes(intent) ? [{ type: "publish-recorded" }] : [] };

  const notYet = await clearance(intent, context, settings);
  if (notYet) return notYet;

  await lease.commit((tx) => claimIntent(tx, intent));
  return { state: "sent", events: await sender.send(write, outlet) };
}

const refreshed = new WeakSet<StepContext["lease"]>();

/** Read afresh once for each lease, as a missed webhook must not hide that a dry run has begun. */
async function currentSettings({ docket, lease, forge, repository }: StepContext) {
  if (refreshed.has(lease)) return settingsToActOn(repository, docket.env);
  const current = await saveRepository(docket.db, await forge.describe());
  refreshed.add(lease);
  return settingsToActOn(current, docket.env);
}

function refused(intent: Intent, cause: unknown, { row }: StepContext): Outcome {
  const isFinal =
    cause instanceof ConnectorError
      ? cause.isRefusal || row.failures + 1 >= connectorTries
      : cause instanceof Refused || isRefusal(cause);
  if (!isFinal) throw cause;
  const { write, firstClaimedAt } = intent;
  const error = messageOf(cause);
  const failed = (...events: NewEvent[]): Outcome => ({ state: "failed", error, events });
  if (write.kind === "relay") {
    const text = firstClaimedAt
      ? `${error} An earlier try may have arrived, so check before asking again.`
      : error;
    return failed({ type: "relay-answered", service: write.service, isDone: false, text });
  }
  return publishes(intent) ? failed({ type: "handed-off", cause: "publish", detail: error }) : failed();
}
