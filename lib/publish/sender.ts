import type { Db } from "#db/connect.ts";
import type { CaseEvent } from "#lib/cases/events.ts";
import type { Facts } from "#lib/cases/facts.ts";
import type { Write } from "#lib/cases/intents.ts";
import type { Relay } from "#lib/connectors/relay.ts";
import type { Forge } from "#lib/github/forge.ts";

type Outlet = {
  db: Db;
  forge: Forge;
  facts: Facts;
  relayTo(service: string): Promise<Relay | string>;
};

/** How one kind of write reaches GitHub. Both functions return the events that follow from it. */
export type Sender<Kind extends Write["kind"]> = {
  /** Finds a write that was made although its response was lost. Without it, sending twice is harmless. */
  look?(write: Extract<Write, { kind: Kind }>, outlet: Outlet, since: Date): Promise<CaseEvent[] | undefined>;
  send(write: Extract<Write, { kind: Kind }>, outlet: Outlet): Promise<CaseEvent[]>;
};

/** A write that must not be made, and that no retry will help. */
export class Refused extends Error {}
