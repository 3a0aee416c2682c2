import { casePath } from "#components/action-form.tsx";
import { Badge, GroupMark, Verdict } from "#components/badges.tsx";
import { PullLink } from "#components/case-row.tsx";
import { Since } from "#components/since.tsx";
import { visible } from "#components/text.tsx";
import type { CaseView } from "#lib/views/case.ts";
import { CaseActions } from "./actions.tsx";

export function CaseHeader({ view }: { view: CaseView }) {
  return (
    <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
      <div className="flex min-w-0 flex-1 basis-96 flex-col gap-2">
        <h1 className="wrap-anywhere font-semibold text-xl">
          {visible(view.title)}{" "}
          <a href={view.url} className="font-normal text-quiet hover:underline">{`#${view.number}`}</a>
        </h1>
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5 text-quiet">
          <span data-status={view.status} className="flex items-center gap-1.5 font-medium text-ink">
            <GroupMark group={view.group} />
            {view.statusWords}
          </span>
          <Since at={view.since} />
          {view.verdict && <Verdict verdict={view.verdict} />}
          {view.goal && <span>{`Goal: ${view.goal}`}</span>}
          <PullLink summary={view} />
          {view.isPrivate && <Badge>private</Badge>}
          {view.dryRun && <Badge tone="warn">dry run</Badge>}
        </div>
      </div>
      <CaseActions
        id={view.id}
        decision={view.decision}
        back={casePath(view.id)}
        isPrimary={view.group !== "done"}
      />
    </div>
  );
}
