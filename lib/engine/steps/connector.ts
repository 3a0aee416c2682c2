/** The author's `connector` tool. The service's token stays here, in trusted code. */
import { randomUUID } from "node:crypto";
import type { ToolInput } from "#lib/author/tools.ts";
import { saveRepository, settingsOf } from "#lib/cases/repositories.ts";
import { ConnectorError, openConnector, type Relay } from "#lib/connectors/relay.ts";
import { untrusted } from "#lib/models/untrusted.ts";
import type { StepContext } from "../step.ts";
import type { ToolOutcome } from "./case-tools.ts";

const maxWaitingWrites = 5;

/** The settings are read afresh, so that switching a connector off holds from the next call. */
export async function relayTo({ docket, forge }: StepContext, service: string): Promise<Relay | string> {
  const repository = await saveRepository(docket.db, await forge.describe());
  const enabled = settingsOf(repository).settings.connectors;
  return openConnector(service, docket.env.variables, {
    fullName: `${repository.owner}/${repository.name}`,
    enabled,
  });
}

export async function useConnector(
  context: StepContext,
  { service, operation, input }: ToolInput<"connector">,
): Promise<ToolOutcome> {
  const relay = await relayTo(context, service);
  if (typeof relay === "string") return { text: `Refused. ${relay}` };
  if (operation === "help") return { text: relay.describe() };
  const request = relay.parse(operation, input ?? {});
  if (typeof request === "string") return { text: `Refused. ${request}` };

  if (request.kind === "write") {
    if (context.facts.confidential)
      return { text: "Refused. Nothing about a suspected vulnerability may leave." };
    const waiting = context.facts.holds.open.filter(({ why }) => why === "ticket");
    if (waiting.length >= maxWaitingWrites)
      return { text: "Refused. Too many of your writes are waiting already." };
    return {
      text: "It waits for a maintainer, and you will be told what comes of it. Go on with your work.",
      events: [{ type: "relay-asked", service, request, writeId: randomUUID() }],
    };
  }
  const events = [{ type: "relay-read", service, request } as const];
  try {
    return { text: untrusted(await relay.read(request)), events };
  } catch (error) {
    if (!(error instanceof ConnectorError)) throw error;
    if (error.retryInMs !== undefined && context.row.failures < 3) throw error;
    return { text: `${relay.title} did not answer.\n${untrusted(error.message)}`, events };
  }
}
