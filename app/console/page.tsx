import { getDocket } from "#app/docket.ts";
import { casePath } from "#components/action-form.tsx";
import { CaseGroups } from "#components/case-groups.tsx";
import { CaseRow } from "#components/case-row.tsx";
import { Filters } from "#components/filters.tsx";
import { LiveRefresh } from "#components/live-refresh.tsx";
import { Notice } from "#components/notice.tsx";
import { maintainedRepositories } from "#lib/auth/access.ts";
import { pageRows } from "#lib/views/case-list.ts";
import { readConsoleList } from "#lib/views/console-list.ts";
import { addressOf, listQuery, type Params, parseFields } from "#lib/views/query.ts";
import { fullName } from "#lib/views/summary.ts";
import { requireViewer } from "./viewer.ts";

export const metadata = { title: "Console" };

export default async function Console({ searchParams }: { searchParams: Promise<Params> }) {
  const params = await searchParams;
  const { value: query = {}, problem } = parseFields(listQuery, params);
  const here = addressOf("/console", query);
  const viewer = await requireViewer(here);
  const docket = await getDocket();
  const { repositories, unanswered, asked } = await maintainedRepositories(docket, viewer);
  const groups = await readConsoleList(docket.db, repositories, query, pageRows);
  const isWorking = groups.some(({ group, total }) => group === "working" && total > 0);

  return (
    <>
      {problem && (
        <Notice tone="bad" title={`The address is not valid, so nothing is filtered. ${problem}`} />
      )}
      {unanswered && (
        <Notice tone="warn" title="GitHub did not answer a permission check, so some cases may be missing." />
      )}
      <Filters title="Cases" path="/console" query={query} repos={repositories.map(fullName)} />
      <CaseGroups
        path="/console"
        query={query}
        groups={groups}
        whenEmpty={`Docket has no case in a repository that ${viewer.login} can write to.`}
        row={(each) => <CaseRow key={each.id} summary={each} href={casePath(each.id)} />}
      />
      {/* Each refresh asks GitHub once for every repository, out of the App's hourly allowance. */}
      {isWorking && <LiveRefresh seconds={Math.max(5, 3 * asked)} />}
    </>
  );
}
