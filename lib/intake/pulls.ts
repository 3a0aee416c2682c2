/** What happens around a pull request. Most of it only asks the case to read the pull request again. */
import { and, eq, type SQL, sql } from "drizzle-orm";
import { cases } from "#db/schema.ts";
import { isFollowed, readFacts } from "#lib/cases/log.ts";
import { isOwnCheck } from "#lib/readiness/checks.ts";
import { approve, tell } from "./actions.ts";
import { commitNews, pullPayload, reviewPayload, type Thread } from "./payloads.ts";
import { onTrigger, subjectOf } from "./triggers.ts";
import type { Visit } from "./visit.ts";

const following = ({ repositoryId }: Visit, which: SQL | undefined) =>
  and(eq(cases.repositoryId, repositoryId), isFollowed, which);

export async function poke(visit: Visit, which: SQL | undefined): Promise<string> {
  const poked = await visit.docket.db
    .update(cases)
    .set({ pokes: sql`${cases.pokes} + 1`, dueAt: sql`now()` })
    .where(following(visit, which))
    .returning({ caseId: cases.id });
  for (const { caseId } of poked) await visit.docket.wake({ name: "advance", caseId });
  return poked.length ? "The pull request will be read again." : "Ignored: no case follows it.";
}

export const pokePull = (visit: Visit, number: number) => poke(visit, eq(cases.pullRequest, number));

export async function onPull(visit: Visit, payload: unknown): Promise<string> {
  const { pull_request: pull, ...change } = pullPayload.parse(payload);
  switch (visit.action) {
    case "labeled":
    case "unlabeled":
    case "assigned":
    case "unassigned":
      return onTrigger(visit, pull, change);
    case "closed":
      return closed(visit, pull);
    case "opened":
    case "reopened":
    case "synchronize":
      if (await provesUnasked(visit, pull)) return "Approved by the settings: prove.";
      return pokePull(visit, pull.number);
    default:
      return (await visit.isOwn()) ? "Ignored: Docket did it." : pokePull(visit, pull.number);
  }
}

async function closed(visit: Visit, { number }: Thread): Promise<string> {
  const ids = await visit.findCases(number);
  const live = ids.length ? await visit.forge.issue(number) : undefined;
  if (!live || live.isOpen) return "Ignored: it has no case, or is open again.";
  for (const id of ids) {
    await tell(
      visit.docket,
      id,
      ({ run }) =>
        run?.pull?.number === number && !run.ending && { type: "pull-closed", merged: live.isMerged },
    );
  }
  return "Ended the case.";
}

async function provesUnasked(visit: Visit, pull: Thread): Promise<boolean> {
  const { docket, key } = visit;
  if (pull.isByBot || (await visit.findCase(pull.number)) || !(await visit.refresh()).settings.proveAll)
    return false;
  if (!(await visit.forge.issue(pull.number))?.isOpen) return false;
  const caseId = await visit.openCase(pull, "prove");
  if ((await readFacts(docket.db, caseId)).stop) return false;
  return approve(docket, caseId, {
    key,
    by: "The settings",
    via: "settings",
    at: pull.at,
    ...subjectOf(pull),
  });
}

export async function onReview(visit: Visit, payload: unknown): Promise<string> {
  const { number } = reviewPayload.parse(payload).pull_request;
  return (await visit.isOwn()) ? "Ignored: Docket did it." : pokePull(visit, number);
}

/** A reading costs about ten requests, so a check that cannot change the outcome does not cause one. */
export async function onCommitNews(visit: Visit, payload: unknown): Promise<string> {
  const { commit, check, isDone, isJob } = commitNews.parse(payload);
  const atCommit = and(eq(cases.head, commit), eq(cases.track, "fix"));
  const [found] = await visit.docket.db
    .select({ id: cases.id })
    .from(cases)
    .where(following(visit, atCommit));
  if (!found || isOwnCheck(check)) return "Ignored: no case follows it.";

  const required = (await readFacts(visit.docket.db, found.id)).run?.pull?.reading?.required ?? [];
  const isRequired = required.some(({ name }) => name === check);
  // A workflow's jobs are read together when it ends.
  return isRequired || (isDone && !isJob) ? poke(visit, atCommit) : "Ignored: it changes nothing.";
}
