/** A case in one line. The public board shows all of this, so it holds the title and fixed words only. */
import type { CaseRow, Repository } from "#db/schema.ts";
import { siteOf } from "#lib/cases/repositories.ts";
import { statuses } from "#lib/cases/status.ts";

export type CaseSummary = ReturnType<typeof summarize>;

export type SummaryColumns = Pick<
  CaseRow,
  | "id"
  | "subject"
  | "issue"
  | "pullRequest"
  | "title"
  | "goal"
  | "status"
  | "group"
  | "verdict"
  | "unmet"
  | "statusSince"
>;

export const fullName = ({ owner, name }: Pick<Repository, "owner" | "name">) => `${owner}/${name}`;

export function summarize(row: SummaryColumns, repository: Pick<Repository, "owner" | "name" | "cloneUrl">) {
  const site = siteOf(repository);
  return {
    id: row.id,
    repo: fullName(repository),
    /** The issue or pull request that the case began with. */
    number: row.subject,
    url: `${site}/${row.subject === row.issue ? "issues" : "pull"}/${row.subject}`,
    issue: row.issue,
    pullRequest: row.pullRequest,
    pullRequestUrl: row.pullRequest === null ? null : `${site}/pull/${row.pullRequest}`,
    title: row.title,
    goal: row.goal,
    group: row.group,
    status: row.status,
    statusWords: statuses[row.status].words,
    verdict: row.verdict,
    unmet: row.unmet,
    since: row.statusSince,
  };
}
