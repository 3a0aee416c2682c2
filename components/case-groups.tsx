import type { CaseGroup } from "#lib/views/case-list.ts";
import { addressOf, groupWords, type ListQuery } from "#lib/views/query.ts";
import { GroupMark } from "./badges.tsx";
import { CaseRow } from "./case-row.tsx";
import { Empty } from "./empty.tsx";
import { ListSection } from "./list-section.tsx";

type Props = {
  path: string;
  query: ListQuery;
  groups: CaseGroup[];
  doneNote?: string;
  whenEmpty: string;
  hrefOf(caseId: number): string;
};

export function CaseGroups({ path, query, groups, doneNote, whenEmpty, hrefOf }: Props) {
  if (groups.every(({ cases }) => cases.length === 0)) {
    return Object.values(query).some(Boolean) ? (
      <Empty title="No case matches" link={{ href: path, words: "Show all cases" }}>
        Try another repository, number or title.
      </Empty>
    ) : (
      <Empty title="No cases yet">{whenEmpty}</Empty>
    );
  }
  return (
    <div className="divide-y overflow-hidden rounded-lg border">
      {groups.map(({ group, ...page }) => (
        <ListSection
          key={group}
          id={group}
          title={groupWords[group]}
          mark={<GroupMark group={group} />}
          aside={group === "done" && <span className="text-quiet text-xs">{doneNote}</span>}
          page={page}
          more={{
            href: addressOf(path, { ...query, group, page: (query.page ?? 1) + 1 }),
            words: "Older cases in this group",
          }}
        >
          {page.cases.map((each) => (
            <CaseRow key={each.id} summary={each} href={hrefOf(each.id)} />
          ))}
        </ListSection>
      ))}
    </div>
  );
}
