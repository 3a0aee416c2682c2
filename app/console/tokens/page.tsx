import { headers } from "next/headers";
import { requireViewer } from "#app/console/viewer.ts";
import { getDocket } from "#app/docket.ts";
import { ActionButton } from "#components/action-form.tsx";
import { NewToken } from "#components/new-token.tsx";
import { PageHeading } from "#components/page-heading.tsx";
import { Panel } from "#components/panel.tsx";
import { Since } from "#components/since.tsx";
import { Table } from "#components/table.tsx";
import { Output, visible } from "#components/text.tsx";
import { publicOrigin } from "#lib/auth/origin.ts";
import { listTokens } from "#lib/auth/tokens.ts";
import { dayOf } from "#lib/views/period.ts";

export const metadata = { title: "Tokens" };

const here = "/console/tokens";

export default async function Tokens() {
  const viewer = await requireViewer(here);
  const tokens = await listTokens((await getDocket()).db, viewer);
  return (
    <>
      <PageHeading title="Tokens" note="A token acts as you, for as long as GitHub lets you write." />
      <Panel title="New token">
        <NewToken />
      </Panel>
      <Panel title="Your tokens">
        <Table
          isText
          rows={tokens}
          whenEmpty="You have none."
          columns={[
            { name: "Name", className: "wrap-anywhere", cell: ({ name }) => visible(name) },
            { name: "Made", className: "max-sm:hidden", cell: ({ createdAt }) => <Since at={createdAt} /> },
            { name: "Last used", cell: ({ usedAt }) => (usedAt ? <Since at={usedAt} /> : "Never") },
            {
              name: "Expires",
              className: "whitespace-nowrap",
              cell: ({ expiresAt }) => (expiresAt < new Date() ? "Expired" : dayOf(expiresAt.getTime())),
            },
            {
              name: "Action",
              isUnnamed: true,
              className: "text-right",
              cell: ({ id }) => (
                <ActionButton to={`tokens/${id}/revoke`} back={here}>
                  Revoke
                </ActionButton>
              ),
            },
          ]}
        />
      </Panel>
      <Panel title="From a terminal">
        <Output>{`export DOCKET_URL=${publicOrigin(await headers())} DOCKET_TOKEN=docket_…\ndocket cases list\ndocket cases start owner/name#12 --follow`}</Output>
      </Panel>
    </>
  );
}
