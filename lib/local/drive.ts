/** Takes the place of the job queue for one case, while somebody watches. */
import { setTimeout as sleep } from "node:timers/promises";
import { eq } from "drizzle-orm";
import { cases } from "#db/schema.ts";
import { nextIntent } from "#lib/cases/intents.ts";
import { advance } from "#lib/engine/advance.ts";
import type { Docket } from "#lib/runtime.ts";
import type { Say } from "./narrator.ts";

/** With the engine's back-off, five tries outlast a minute of trouble. The server waits far longer. */
const mostTries = 5;
const narrateEveryMs = 250;

export type Audience = { say: Say; narrate(): Promise<void> };

/** Advances until the case needs somebody or has its pull request. Gives the last error of a step. */
export async function drive(docket: Docket, caseId: number, audience: Audience) {
  const { db } = docket;
  for (let tries = 0; ; ) {
    const advanced = await narrated(advance(docket, caseId), audience);
    const [row] = await db.select().from(cases).where(eq(cases.id, caseId));
    if (!row) throw new Error(`There is no case ${caseId}.`);
    const error = row.lastError ?? "The case could not be advanced.";
    const isOver = row.group !== "working" || row.pullRequest !== null;
    if (!row.dueAt || (isOver && !(await nextIntent(db, caseId)))) return { gaveUp: false, error };
    if (advanced === "again") continue;

    tries = row.failures || tries + 1;
    if (tries >= mostTries) return { gaveUp: true, error };
    const waitMs = Math.max(0, Number(row.dueAt) - Date.now());
    audience.say(`A step failed, and is tried again in ${Math.round(waitMs / 1000)} s: ${error}`);
    await sleep(waitMs);
  }
}

async function narrated<Result>(work: Promise<Result>, { narrate }: Audience): Promise<Result> {
  const ended = Promise.allSettled([work]);
  while (!(await Promise.race([ended, sleep(narrateEveryMs)]))) await narrate();
  await narrate();
  return work;
}
