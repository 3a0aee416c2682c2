import { Empty } from "#components/empty.tsx";
import { Filters, SearchField } from "#components/filters.tsx";
import { InboxSections } from "#components/inbox/sections.tsx";
import { totalWords } from "#components/list-section.tsx";
import { LiveRefresh } from "#components/live-refresh.tsx";
import { PageHeading } from "#components/page-heading.tsx";
import { Paused } from "#components/paused.tsx";
import { readInbox } from "#lib/views/inbox.ts";
import { named } from "#lib/views/period.ts";
import { inboxQuery } from "#lib/views/query.ts";
import { fullName } from "#lib/views/summary.ts";
import { type SearchProps, scopeOf } from "./scope.tsx";

export const metadata = { title: "Inbox" };

export default async function Inbox(props: SearchProps) {
  const { viewer, db, query, repositories, filters, refreshSeconds, warnings } = await scopeOf(
    "/console",
    inboxQuery,
    props,
  );
  const sections = await readInbox(db, repositories, query);
  const total = sections.reduce((sum, { total }) => sum + total, 0);

  return (
    <>
      <PageHeading title="Inbox" note={total > 0 && `${totalWords(total)} waiting`}>
        <Filters {...filters}>
          <SearchField q={query.q} />
        </Filters>
      </PageHeading>
      {warnings}
      {named(repositories, query.repo).map(
        (each) =>
          each.pausedBy && <Paused key={each.id} id={each.id} repo={fullName(each)} by={each.pausedBy} />,
      )}
      {sections.length > 0 ? (
        <InboxSections sections={sections} query={query} />
      ) : repositories.length === 0 ? (
        <Empty title="No cases yet">{`Docket has no case in a repository that ${viewer.login} can write to.`}</Empty>
      ) : (
        <Empty title="Nothing waits for you" link={{ href: "/console/cases", words: "See all cases" }}>
          {Object.values(query).some(Boolean)
            ? "Nothing in the inbox matches this filter."
            : "New reports, held writes, spent budgets and hand-offs appear here."}
        </Empty>
      )}
      <LiveRefresh seconds={2 * refreshSeconds} waitsForRest />
    </>
  );
}
