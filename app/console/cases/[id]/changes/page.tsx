import { notFound } from "next/navigation";
import { requireViewer } from "#app/console/viewer.ts";
import { getDocket } from "#app/docket.ts";
import { casePath } from "#components/action-form.tsx";
import { Diff, PatchLink } from "#components/case/change.tsx";
import { ChangeList } from "#components/case/change-list.tsx";
import { Empty } from "#components/empty.tsx";
import { PageHeading } from "#components/page-heading.tsx";
import { Panel } from "#components/panel.tsx";
import { visible } from "#components/text.tsx";
import { maintainedCase } from "#lib/auth/access.ts";
import { readLog } from "#lib/cases/log.ts";
import { readChanges } from "#lib/views/changes.ts";
import { diffOf, readPatch } from "#lib/views/patch.ts";
import { changesQuery, type Params, parseFields } from "#lib/views/query.ts";

type Props = { params: Promise<{ id: string }>; searchParams: Promise<Params> };

export const metadata = { title: "Changes" };

const kinds = {
  candidate: { title: "Candidate", note: "The whole change, from the merge base" },
  checkpoint: { title: "Checkpoint", note: "What changed since the checkpoint before" },
};

export default async function ChangesPage({ params, searchParams }: Props) {
  const { id } = await params;
  const viewer = await requireViewer(`/console/cases/${id}/changes`);
  const docket = await getDocket();
  const { db } = docket;
  const { row } = (await maintainedCase(docket, viewer, id)) ?? notFound();
  const changes = await readChanges(db, row.id, await readLog(db, row.id));
  const asked = parseFields(changesQuery, await searchParams).value ?? {};
  const kind = asked.checkpoint || changes.candidates.length === 0 ? "checkpoint" : "candidate";
  const shownId = asked[kind] ?? changes[`${kind}s`][0]?.id;
  const patch = shownId ? await readPatch(db, row.id, shownId, kind) : undefined;

  return (
    <>
      <PageHeading
        title="Changes"
        note={
          <a
            className="link wrap-anywhere"
            href={casePath(row.id)}
          >{`${visible(row.title)} #${row.subject}`}</a>
        }
      />
      {shownId ? (
        <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[18rem_minmax(0,1fr)]">
          <ChangeList changes={changes} kind={kind} shownId={shownId} />
          {patch ? (
            <Panel
              title={`${kinds[kind].title} ${shownId}`}
              aside={
                <>
                  {kinds[kind].note}
                  <PatchLink caseId={row.id} id={shownId} kind={kind} />
                </>
              }
            >
              <Diff files={diffOf(patch.toString())} />
            </Panel>
          ) : (
            <Empty title={`This case has no such ${kind}`}>Choose one from the list.</Empty>
          )}
        </div>
      ) : (
        <Empty title="No changes yet">The author has not changed a file.</Empty>
      )}
    </>
  );
}
