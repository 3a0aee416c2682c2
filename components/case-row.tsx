import type { ReactNode } from "react";
import { verdictWords } from "#lib/messages/proof.ts";
import type { CaseSummary } from "#lib/views/summary.ts";
import { Verdict } from "./badges.tsx";
import { Since } from "./since.tsx";
import { visible } from "./text.tsx";

type Props = { summary: CaseSummary; href: string; children?: ReactNode };

export function CaseRow({ summary, href, children }: Props) {
  const { number, title, repo, verdict, statusWords, since, url } = summary;
  return (
    <li className="grid grid-cols-[2.75rem_minmax(0,1fr)] items-baseline gap-x-2 gap-y-1 px-3 py-2 hover:bg-wash/60 lg:grid-cols-[2.75rem_minmax(0,1fr)_auto]">
      {/* One string, since React would put a comment between "#" and the number. */}
      <a href={url} className="text-quiet hover:underline">{`#${number}`}</a>
      <div className="wrap-anywhere">
        <a href={href} className="mr-1.5 font-medium hover:underline">
          {visible(title) || "Untitled"}
        </a>{" "}
        <span className="inline-block text-quiet text-xs">{repo}</span>
      </div>
      <div className="col-start-2 flex flex-wrap items-baseline gap-x-3 gap-y-1 text-quiet lg:col-start-3">
        <PullLink summary={summary} />
        {!(verdict && verdictWords[verdict] === statusWords) && <span>{statusWords}</span>}
        <span className="empty:max-lg:hidden lg:min-w-28">{verdict && <Verdict verdict={verdict} />}</span>
        <span className="text-xs lg:w-16 lg:text-right">
          <Since at={since} />
        </span>
      </div>
      {(children || summary.unmet) && (
        <div className="col-start-2 lg:col-span-2 lg:col-start-2">
          {children || <span className="text-quiet">{summary.unmet}</span>}
        </div>
      )}
    </li>
  );
}

export function PullLink({ summary: { pullRequest, pullRequestUrl } }: { summary: CaseSummary }) {
  return pullRequestUrl && <a href={pullRequestUrl} className="link">{`Pull request #${pullRequest}`}</a>;
}
