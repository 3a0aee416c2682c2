import { CaseGroups } from "#components/case-groups.tsx";
import { Empty } from "#components/empty.tsx";
import { Filters, SearchField } from "#components/filters.tsx";
import { LiveRefresh } from "#components/live-refresh.tsx";
import { PageHeading } from "#components/page-heading.tsx";
import { listQuery, type Params, parseFields } from "#lib/views/query.ts";
import { boardData } from "./public-data.ts";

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

  const { groups, repos } = await boardData(query);
  return (
    <>
      <PageHeading title="Board">
        <Filters path="/" repo={query.repo} repos={repos}>
          <SearchField q={query.q} />
        </Filters>
      </PageHeading>
      <CaseGroups
        path="/"
        query={query}
        groups={groups}
        doneNote="last 7 days"
        whenEmpty="A report appears here once Docket has triaged it in a public repository."
        hrefOf={(id) => `/cases/${id}`}
      />
      <LiveRefresh seconds={10} />
    </>
  );
}
