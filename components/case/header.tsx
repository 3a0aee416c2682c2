import type { ReactNode } from "react";
import { GroupMark, Verdict } from "#components/badges.tsx";
import { PullLink } from "#components/case-row.tsx";
import { Since } from "#components/since.tsx";
import { visible } from "#components/text.tsx";
import { addressOf } from "#lib/views/query.ts";
import type { CaseSummary } from "#lib/views/summary.ts";

type Props = { summary: CaseSummary; listPath: string; badges?: ReactNode; children: ReactNode };

export function CaseHeader({ summary, listPath, badges, children }: Props) {
  const { title, number, url, repo, status, statusWords, group, since, verdict, goal } = summary;
  return (
    <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
      <div className="flex min-w-0 flex-1 basis-96 flex-col gap-2">
        <h1 className="wrap-anywhere font-semibold text-xl">
          {visible(title)} <a href={url} className="font-normal text-quiet hover:underline">{`#${number}`}</a>
        </h1>
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5 text-quiet">
          <span data-status={status} className="flex items-center gap-1.5 font-medium text-ink">
            <GroupMark group={group} />
            {statusWords}
          </span>
          <Since at={since} />
          {verdict && <Verdict verdict={verdict} />}
          <a href={addressOf(listPath, { repo })} className="wrap-anywhere hover:underline">
            {repo}
          </a>
          {goal && <span>{`Goal: ${goal}`}</span>}
          <PullLink summary={summary} />
          {badges}
        </div>
      </div>
      {children}
    </div>
  );
}
