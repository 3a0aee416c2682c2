/**
 * Which untrusted texts may leave. The record is kept by each text's hash, so a decision covers exactly
 * those bytes, and a comment that is edited many times has each of its parts screened once.
 */
import { hash } from "node:crypto";
import type { Hold, Logged } from "./events.ts";

type Clearance = "cleared" | "held" | "discarded";
type OpenHold = Hold & { id: number; expiresAt?: number };
export type Holds = {
  open: OpenHold[];
  byHash: Record<string, Clearance | undefined>;
  discardedIntents: number[];
};

const ticketLifeMs = 24 * 60 * 60_000;

/** A patch has rules of its own, so the same bytes as a text must not clear it. */
export const hashOf = (part: string | Buffer) =>
  `${typeof part === "string" ? "text" : "patch"}:${hash("sha256", part, "base64url")}`;

export const isWithheld = ({ byHash }: Holds, text: string) =>
  (byHash[hashOf(text)] ?? "cleared") !== "cleared";

export const isReleasable = ({ screening }: Hold) => screening.findings.every(({ releasable }) => releasable);

export function applyToHolds(holds: Holds, event: Logged): void {
  const mark = (hashes: string[], clearance: Clearance | undefined) => {
    for (const each of hashes) holds.byHash[each] = clearance;
  };
  switch (event.type) {
    case "screened":
      mark(event.hashes, "cleared");
      return;
    case "write-held": {
      const expiresAt = event.why === "ticket" ? Date.parse(event.loggedAt) + ticketLifeMs : undefined;
      holds.open.push({ ...event, expiresAt });
      mark(event.hashes, "held");
      return;
    }
    case "write-decided": {
      const hold = holds.open.find(({ id }) => id === event.holdId);
      const clearance = afterDecision[event.decision];
      if (!hold) return;
      mark(hold.hashes, clearance);
      if (clearance === "discarded") holds.discardedIntents.push(hold.intentId);
      holds.open = holds.open.filter((each) => each !== hold);
      return;
    }
    case "stopped":
      for (const { hashes } of holds.open.splice(0)) mark(hashes, undefined);
      return;
  }
}

const afterDecision = {
  released: "cleared",
  discarded: "discarded",
  expired: "discarded",
  withdrawn: undefined,
} as const;
