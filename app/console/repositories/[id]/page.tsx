import { notFound } from "next/navigation";
import { requireViewer } from "#app/console/viewer.ts";
import { getDocket } from "#app/docket.ts";
import { ActionButton } from "#components/action-form.tsx";
import { Budgets } from "#components/budgets.tsx";
import { Notice } from "#components/notice.tsx";
import { PageHeading } from "#components/page-heading.tsx";
import { Permissions, SettingsInForce, StartForm } from "#components/repository.tsx";
import { RepositoryBadges, repositoryPath } from "#components/repository-badges.tsx";
import { Output } from "#components/text.tsx";
import { maintainedRepository } from "#lib/auth/access.ts";
import { readRepository } from "#lib/views/repository.ts";

export const metadata = { title: "Repository" };

export default async function RepositoryPage({ params }: { params: Promise<{ id: string }> }) {
  const { id } = await params;
  const viewer = await requireViewer(`/console/repositories/${id}`);
  const docket = await getDocket();
  const view = await readRepository(docket, (await maintainedRepository(docket, viewer, id)) ?? notFound());
  const { pausedBy, settingsError } = view;
  return (
    <>
      <PageHeading title={view.repo} note={<RepositoryBadges {...view} />}>
        <ActionButton
          to={`repositories/${id}/${pausedBy ? "resume" : "pause"}`}
          back={repositoryPath(view.id)}
          isPrimary={pausedBy !== null}
          title={pausedBy ? "Let Docket go on" : "Stop all work and all writes until it is resumed"}
        >
          {pausedBy ? "Resume" : "Pause"}
        </ActionButton>
      </PageHeading>
      {pausedBy && (
        <Notice
          tone="warn"
          title={`${pausedBy} paused this repository. Docket still records what happens, but works on nothing and sends nothing.`}
        />
      )}
      {settingsError && (
        <Notice
          tone="bad"
          title="The settings are not valid. No work starts, and the last valid ones stay in force."
        >
          <Output>{settingsError}</Output>
        </Notice>
      )}
      <Budgets budgets={view.budgets} />
      <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-2">
        <div className="flex flex-col gap-5 lg:order-last">
          <Permissions {...view} />
          <StartForm {...view} />
        </div>
        <SettingsInForce {...view} />
      </div>
    </>
  );
}
