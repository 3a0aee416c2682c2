import { CaseGroups } from "#components/case-groups.tsx";
import { CaseRow } from "#components/case-row.tsx";
import { Empty } from "#components/empty.tsx";
import { Filters } from "#components/filters.tsx";
import { LiveRefresh } from "#components/live-refresh.tsx";
import { boardRepositories, readBoard } from "#lib/views/board.ts";
import { pageRows } from "#lib/views/case-list.ts";
import { listQuery, type Params, parseFields } from "#lib/views/query.ts";
import { getDocket } from "./docket.ts";

export const metadata = { title: "Board · Docket" };

export default async function Board({ searchParams }: { searchParams: Promise<Params> }) {
  const { value: query, problem } = parseFields(listQuery, await searchParams);
  if (!query) {
    return (
      <Empty title="This address is not valid" isPage link={{ href: "/", words: "Show all cases" }}>
        {problem}
      </Empty>
    );
  }

  const { db } = await getDocket();
  const [groups, repos] = await Promise.all([readBoard(db, query, pageRows), boardRepositories(db)]);
  return (
    <>
      <Filters title="Board" path="/" query={query} repos={repos} />
      <CaseGroups
        path="/"
        query={query}
        groups={groups}
        doneNote="last 7 days"
        whenEmpty="A report appears here once Docket has triaged it in a public repository."
        row={(each) => <CaseRow key={each.id} summary={each} href={each.url} />}
      />
      <LiveRefresh seconds={10} />
    </>
  );
}
