import { notFound } from "next/navigation";
import { caseData } from "#app/public-data.ts";
import { casePath } from "#components/action-form.tsx";
import { BisectPanel } from "#components/case/bisect.tsx";
import { CaseHeader } from "#components/case/header.tsx";
import { Readiness, Timeline } from "#components/case/progress.tsx";
import { PublicProof } from "#components/case/public-proof.tsx";
import { LiveRefresh } from "#components/live-refresh.tsx";
import { visible } from "#components/text.tsx";

type Props = { params: Promise<{ id: string }> };

export async function generateMetadata({ params }: Props) {
  const view = await caseData((await params).id);
  return { title: view ? `${visible(view.title)} #${view.number}` : "Case not found" };
}

export default async function PublicCasePage({ params }: Props) {
  const view = (await caseData((await params).id)) ?? notFound();
  return (
    <>
      <CaseHeader summary={view} listPath="/">
        <a className="button" href={casePath(view.id)}>
          Open in the console
        </a>
      </CaseHeader>
      <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[3fr_2fr]">
        <div className="flex min-w-0 flex-col gap-5">
          {view.goal === "bisect" ? <BisectPanel result={view.bisect} /> : <PublicProof proof={view.proof} />}
          {view.readiness && <Readiness readiness={view.readiness} />}
        </div>
        <Timeline events={view.timeline} />
      </div>
      {view.group !== "done" && <LiveRefresh seconds={10} />}
    </>
  );
}
