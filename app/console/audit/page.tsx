import { type SearchProps, scopeOf } from "#app/console/scope.tsx";
import { AuditList } from "#components/audit-list.tsx";
import { Empty } from "#components/empty.tsx";
import { Filters } from "#components/filters.tsx";
import { PageHeading } from "#components/page-heading.tsx";
import { readAudit } from "#lib/views/audit.ts";
import { addressOf, auditQuery } from "#lib/views/query.ts";

export const metadata = { title: "Audit log" };

export default async function Audit(props: SearchProps) {
  const { viewer, db, query, repositories, filters, warnings } = await scopeOf(
    "/console/audit",
    auditQuery,
    props,
    "all",
  );
  const { entries, older } = await readAudit(db, viewer, repositories, query);
  return (
    <>
      <PageHeading title="Audit log">
        <Filters {...filters} />
      </PageHeading>
      {warnings}
      {entries.length === 0 ? (
        <Empty title="Nobody has acted yet">
          Approvals and other decisions appear here, whether they were made in the console, with a token or on
          GitHub.
        </Empty>
      ) : (
        <div className="rounded-lg border px-3 py-2">
          <AuditList entries={entries} />
        </div>
      )}
      {older && (
        <a className="link self-start" href={addressOf(filters.path, { ...query, before: older })}>
          Older entries
        </a>
      )}
    </>
  );
}
