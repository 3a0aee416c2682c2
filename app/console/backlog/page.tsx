import { z } from "zod";
import { getDocket } from "#app/docket.ts";
import { Agreement } from "#components/backlog/agreement.tsx";
import { DryRun } from "#components/backlog/dry-run.tsx";
import { History } from "#components/backlog/history.tsx";
import { Proposals } from "#components/backlog/proposals.tsx";
import { Empty } from "#components/empty.tsx";
import { LiveRefresh } from "#components/live-refresh.tsx";
import { Notice } from "#components/notice.tsx";
import { PageHeading } from "#components/page-heading.tsx";
import { siteOf } from "#lib/cases/repositories.ts";
import { backlogQuery, readBacklog } from "#lib/views/backlog.ts";
import { addressOf } from "#lib/views/query.ts";
import { fullName } from "#lib/views/summary.ts";
import { type SearchProps, scopeOf } from "../scope.tsx";

export const metadata = { title: "Backlog" };

const path = "/console/backlog";
const pageQuery = backlogQuery.extend({ repo: z.string().max(200).optional() });

export default async function BacklogPage(props: SearchProps) {
  const { viewer, query, repositories, warnings, refreshSeconds } = await scopeOf(
    path,
    pageQuery,
    props,
    "all",
  );
  const docket = await getDocket();
  const isAsked = (name: string) => !query.repo || name.toLowerCase() === query.repo.toLowerCase();
  const repository = repositories.find((each) => isAsked(fullName(each)));
  if (!repository) {
    return (
      <Empty
        title="No such repository"
        isPage
        link={query.repo ? { href: path, words: "Show another" } : undefined}
      >
        Docket is installed on no {query.repo ? "such " : ""}repository that {viewer.login} can write to.
      </Empty>
    );
  }

  const repo = fullName(repository);
  const { history, run, estimate, review, agreement } = await readBacklog(
    docket.db,
    docket.env,
    repository,
    query,
  );
  const place = {
    route: `repositories/${repository.id}/backlog`,
    webUrl: siteOf(repository),
    addressOf: (more: object) => addressOf(path, { repo, shelf: query.shelf, ...more }),
  };
  return (
    <>
      <PageHeading title="Backlog" note={repo}>
        {repositories.length > 1 && (
          <form action={path} className="flex min-w-0 gap-2">
            <select name="repo" aria-label="Repository" defaultValue={repo} className="field min-w-0">
              {repositories.map((each) => (
                <option key={each.id}>{fullName(each)}</option>
              ))}
            </select>
            <button type="submit" className="button">
              Show
            </button>
          </form>
        )}
      </PageHeading>
      {warnings}
      {repository.pausedBy && (
        <Notice tone="warn" title="This repository is paused, so its backlog waits too." />
      )}
      <DryRun run={run} estimate={estimate} history={history} place={place} />
      {review && <Proposals review={review} place={place} />}
      <div className="grid items-start gap-5 md:grid-cols-2">
        <History history={history} />
        {estimate && <Agreement agreement={agreement} />}
      </div>
      {(!estimate || !history.isImported) && <LiveRefresh seconds={refreshSeconds} />}
    </>
  );
}
