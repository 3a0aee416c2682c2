import { ActionForm } from "#components/action-form.tsx";
import { ListSection } from "#components/list-section.tsx";
import type { InboxSection } from "#lib/views/inbox.ts";
import { addressOf, type InboxQuery, needWords } from "#lib/views/query.ts";
import { BulkApproval } from "./bulk-approval.tsx";
import { InboxRow } from "./row.tsx";

export function InboxSections({ sections, query }: { sections: InboxSection[]; query: InboxQuery }) {
  const back = addressOf("/console", query);
  return (
    <div className="compact divide-y overflow-hidden rounded-lg border">
      {sections.map(({ need, ...page }) => (
        <ListSection
          key={need}
          id={need}
          title={needWords[need]}
          page={page}
          aside={
            need === "approval" && (
              <ActionForm id="approvals" to="approvals" back={back} className="flex items-center gap-3">
                <BulkApproval />
              </ActionForm>
            )
          }
          more={{
            href: addressOf("/console", { ...query, need, page: query.need && (query.page ?? 1) + 1 }),
            words: query.need ? "Older cases" : "Show more of these",
          }}
        >
          {/* An edited report is a new row, so a selection never carries over to text that nobody read. */}
          {page.cases.map((item) => (
            <InboxRow key={`${item.id}:${item.decision.reportHash}`} item={item} back={back} />
          ))}
        </ListSection>
      ))}
    </div>
  );
}
