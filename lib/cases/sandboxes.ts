/** A sandbox's name says which case owns it, so that any process can find it and end it. */
import { randomBytes } from "node:crypto";
import type { Sandboxes } from "#lib/sandbox/sandbox.ts";

export const newSandboxPrefix = (caseId: number) => `case-${caseId}-${randomBytes(4).toString("hex")}`;

export function ownerOf(sandboxName: string): number | undefined {
  const [, id] = sandboxName.match(/^case-(\d+)-/) ?? [];
  return id === undefined ? undefined : Number(id);
}

export async function destroySandboxes(sandboxes: Sandboxes, caseId: number): Promise<void> {
  const owned = (await sandboxes.list()).filter((name) => ownerOf(name) === caseId);
  await Promise.all(owned.map((name) => sandboxes.destroy(name)));
}
