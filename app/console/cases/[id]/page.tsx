import { notFound } from "next/navigation";
import { requireViewer } from "#app/console/viewer.ts";
import { getDocket } from "#app/docket.ts";
import { casePath } from "#components/action-form.tsx";
import { Badge } from "#components/badges.tsx";
import { CaseActions } from "#components/case/actions.tsx";
import { BisectPanel } from "#components/case/bisect.tsx";
import { Change } from "#components/case/change.tsx";
import { CostTable } from "#components/case/costs.tsx";
import { CaseHeader } from "#components/case/header.tsx";
import { MessageForm } from "#components/case/message-form.tsx";
import { Notices } from "#components/case/notices.tsx";
import { Plan, Readiness, Timeline } from "#components/case/progress.tsx";
import { ProofPanel } from "#components/case/proof.tsx";
import { Report } from "#components/case/report.tsx";
import { Transcript } from "#components/case/transcript.tsx";
import { Writes } from "#components/case/writes.tsx";
import { LiveRefresh } from "#components/live-refresh.tsx";
import { maintainedCase } from "#lib/auth/access.ts";
import { readCase } from "#lib/views/case.ts";
import { caseQuery, type Params, parseFields } from "#lib/views/query.ts";

type Props = { params: Promise<{ id: string }>; searchParams: Promise<Params> };

// On a narrow screen the two columns become one, in which the proof still follows the report.
const column = "flex flex-col gap-5 max-lg:contents max-lg:*:first:order-first";

export async function generateMetadata({ params }: Props) {
  return { title: `Case ${Number.parseInt((await params).id, 10) || "not found"}` };
}

export default async function CasePage({ params, searchParams }: Props) {
  const [{ id }, search] = await Promise.all([params, searchParams]);
  const viewer = await requireViewer(`/console/cases/${id}`);
  const docket = await getDocket();
  const found = (await maintainedCase(docket, viewer, id)) ?? notFound();
  const before = parseFields(caseQuery, search).value?.before;
  const view = await readCase(docket.db, found, before);
  const isBusy =
    view.group === "working" || view.writes.some(({ state }) => state === "pending" || state === "claimed");

  return (
    <>
      <CaseHeader
        summary={view}
        listPath="/console/cases"
        badges={
          <>
            {view.isPrivate && <Badge>private</Badge>}
            {view.dryRun && <Badge tone="warn">dry run</Badge>}
          </>
        }
      >
        <CaseActions
          id={view.id}
          decision={view.decision}
          back={casePath(view.id)}
          isPrimary={view.group !== "done"}
        />
      </CaseHeader>
      <Notices view={view} />
      <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-2">
        <div className={column}>
          <Report view={view} />
          <Change view={view} />
          <Transcript caseId={view.id} page={view.transcript} isLatest={!before}>
            {view.decision.actions.includes("message") && <MessageForm caseId={view.id} />}
          </Transcript>
        </div>
        <div className={column}>
          {view.goal === "bisect" ? <BisectPanel result={view.bisect} /> : <ProofPanel view={view} />}
          {view.readiness && <Readiness readiness={view.readiness} />}
          <Plan steps={view.plan} />
          <CostTable view={view} />
          <Timeline events={view.timeline} />
          <Writes writes={view.writes} />
        </div>
      </div>
      {isBusy ? (
        <LiveRefresh seconds={3} />
      ) : (
        view.group !== "done" && <LiveRefresh seconds={20} waitsForRest />
      )}
    </>
  );
}
