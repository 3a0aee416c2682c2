import { notFound } from "next/navigation";
import type { SearchProps } from "#app/console/scope.tsx";
import { requireViewer } from "#app/console/viewer.ts";
import { getDocket } from "#app/docket.ts";
import { ActionButton } from "#components/action-form.tsx";
import { AuditList } from "#components/audit-list.tsx";
import { Deliveries, operationsPath } from "#components/operations/deliveries.tsx";
import { Deployment } from "#components/operations/deployment.tsx";
import { Doctor } from "#components/operations/doctor.tsx";
import { FailedJobs, LiveSandboxes } from "#components/operations/work.tsx";
import { PageHeading } from "#components/page-heading.tsx";
import { Panel } from "#components/panel.tsx";
import { isOperator } from "#lib/auth/operators.ts";
import { readOperations } from "#lib/views/operations.ts";
import { operationsQuery, parseFields } from "#lib/views/query.ts";

export const metadata = { title: "Operations" };

export default async function OperationsPage({ searchParams }: SearchProps) {
  const viewer = await requireViewer(operationsPath);
  const docket = await getDocket();
  if (!(await isOperator(docket, viewer))) notFound();
  const query = parseFields(operationsQuery, await searchParams).value ?? {};
  const view = await readOperations(docket, query);
  return (
    <>
      <PageHeading title="Operations">
        <ActionButton
          to="operations/rebuild"
          back={operationsPath}
          title="Work out each case's row from its log again, and the costs from the ledger"
        >
          Rebuild the board's rows
        </ActionButton>
      </PageHeading>
      <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-2">
        <div className="flex flex-col gap-5">
          <FailedJobs {...view} />
          <LiveSandboxes {...view.sandboxes} />
          <Doctor />
        </div>
        <Deployment {...view.deployment} />
      </div>
      <Deliveries {...view.deliveries} query={query} />
      {view.audit.entries.length > 0 && (
        <Panel title="Operators' actions and tokens">
          <AuditList entries={view.audit.entries} />
        </Panel>
      )}
    </>
  );
}
