/** An action from the console and its entry in the audit log are stored together, or not at all. */
import type { Viewer } from "#lib/auth/session.ts";
import { type About, recordAction } from "#lib/cases/audit.ts";
import type { Job } from "#lib/jobs/job.ts";
import type { Docket } from "#lib/runtime.ts";

/** All of Docket that a transaction may use, as none may span a network call. */
export type Store = Pick<Docket, "db" | "wake">;

/** `words` follow the person's name. `caseId` is for a case that the action itself found or opened. */
export type Deed = { words: string; caseId?: number };

/** `act` gives false if it did nothing. Its wake-ups wait for the commit, as a job would find nothing before it. */
export async function audited<Done extends Deed | false>(
  { db, wake }: Store,
  viewer: Viewer,
  about: About,
  act: (store: Store) => Promise<Done>,
): Promise<Done> {
  const jobs: Job[] = [];
  const done = await db.transaction(async (tx) => {
    const deed = await act({ db: tx, wake: async (job) => void jobs.push(job) });
    if (deed) await recordAction(tx, viewer, deed.words, { ...about, caseId: deed.caseId ?? about.caseId });
    return deed;
  });
  for (const job of jobs) await wake(job);
  return done;
}
