import { type SearchProps, scopeOf } from "#app/console/scope.tsx";
import { casePath } from "#components/action-form.tsx";
import { CaseGroups } from "#components/case-groups.tsx";
import { Filters, SearchField } from "#components/filters.tsx";
import { LiveRefresh } from "#components/live-refresh.tsx";
import { PageHeading } from "#components/page-heading.tsx";
import { pageRows } from "#lib/views/case-list.ts";
import { readConsoleList } from "#lib/views/console-list.ts";
import { listQuery } from "#lib/views/query.ts";

export const metadata = { title: "Cases" };

export default async function Cases(props: SearchProps) {
  const { viewer, db, query, repositories, filters, refreshSeconds, warnings } = await scopeOf(
    "/console/cases",
    listQuery,
    props,
  );
  const groups = await readConsoleList(db, repositories, query, pageRows);
  const isWorking = groups.some(({ group, total }) => group === "working" && total > 0);

  return (
    <>
      <PageHeading title="Cases">
        <Filters {...filters}>
          <SearchField q={query.q} />
        </Filters>
      </PageHeading>
      {warnings}
      <CaseGroups
        path={filters.path}
        query={query}
        groups={groups}
        whenEmpty={`Docket has no case in a repository that ${viewer.login} can write to.`}
        hrefOf={casePath}
      />
      {isWorking && <LiveRefresh seconds={refreshSeconds} />}
    </>
  );
}
