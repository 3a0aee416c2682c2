import { sql } from "drizzle-orm";
import type { CaseRow } from "#db/schema.ts";
import type { Logged } from "./events.ts";
import { foldEvents } from "./facts.ts";
import { highlightsOf } from "./highlights.ts";
import { isListed, statuses, statusOf, unmetConditions, verdictOf } from "./status.ts";

/** The columns of a case's row that follow from its log. */
export function summarize(log: Logged[], facts = foldEvents(log)) {
  const status = statusOf(facts);
  return {
    title: facts.report.title,
    issue: facts.issue ?? null,
    pullRequest: (facts.run?.pull ?? facts.pull)?.number ?? null,
    head: facts.run?.head?.commit ?? null,
    target: facts.run?.pull ? (facts.run.base?.branch ?? null) : null,
    goal: facts.run?.goal ?? null,
    status,
    group: statuses[status].group,
    verdict: verdictOf(facts),
    unmet: unmetConditions(facts),
    listed: isListed(facts),
    ...highlightsOf(log, facts),
  };
}

/** What to set in the row, for it to hold this summary. */
export const summaryUpdate = (row: CaseRow, summary: ReturnType<typeof summarize>) => ({
  ...summary,
  statusSince: summary.status === row.status ? undefined : sql`now()`,
});
