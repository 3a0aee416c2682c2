/**
 * Which untrusted texts may leave. The record is kept by each text's hash, so a decision covers exactly
 * those bytes, and a comment that is edited many times has each of its parts screened once.
 */
import { hash } from "node:crypto";
import type { Hold, Logged } from "./events.ts";

export type Clearance = "cleared" | "held" | "discarded";
export type OpenHold = Hold & { id: number; expiresAt?: number };
export type Holds = { open: OpenHold[]; byHash: Record<string, Clearance> };

const ticketLifeMs = 24 * 60 * 60_000;

export const hashOf = (text: string | Buffer) => hash("sha256", text, "base64url");

export const isWithheld = ({ byHash }: Holds, text: string) =>
  (byHash[hashOf(text)] ?? "cleared") !== "cleared";

export const isReleasable = ({ screening }: Hold) => screening.findings.every(({ releasable }) => releasable);

export function applyToHolds(holds: Holds, event: Logged): void {
  const mark = (hashes: string[], clearance: Clearance) => {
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
    case "write-decided":
      mark(
        holds.open.find(({ id }) => id === event.holdId)?.hashes ?? [],
        event.decision === "released" ? "cleared" : "discarded",
      );
      holds.open = holds.open.filter(({ id }) => id !== event.holdId);
      return;
    case "stopped":
      for (const each of holds.open.flatMap(({ hashes }) => hashes)) delete holds.byHash[each];
      holds.open = [];
      return;
  }
}
