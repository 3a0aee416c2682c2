import type { ReactNode } from "react";
import type { CaseGroup } from "#lib/views/case-list.ts";
import { addressOf, groupWords, type ListQuery } from "#lib/views/query.ts";
import { GroupMark } from "./badges.tsx";
import { Empty } from "./empty.tsx";

type Props<Case> = {
  path: string;
  query: ListQuery;
  groups: CaseGroup<Case>[];
  doneNote?: string;
  whenEmpty: string;
  row(each: Case): ReactNode;
};

export function CaseGroups<Case>({ path, query, groups, doneNote, whenEmpty, row }: Props<Case>) {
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
      {groups.map(({ group, total, hasMore, cases }) => (
        <section key={group} aria-labelledby={group}>
          <div className="flex items-center gap-2 bg-wash px-3 py-2">
            <GroupMark group={group} />
            <h2 id={group} className="font-semibold">
              {groupWords[group]}
            </h2>
            <span className="text-quiet">{total}</span>
            {group === "done" && <span className="ml-auto text-quiet text-xs">{doneNote}</span>}
          </div>
          {cases.length > 0 && <ul className="divide-y border-t">{cases.map(row)}</ul>}
          {hasMore && (
            <p className="border-t px-3 py-2">
              <a className="link" href={addressOf(path, { ...query, group, page: (query.page ?? 1) + 1 })}>
                Older cases in this group
              </a>
            </p>
          )}
        </section>
      ))}
    </div>
  );
}
