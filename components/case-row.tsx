import { verdictWords } from "#lib/messages/proof.ts";
import type { CaseSummary } from "#lib/views/summary.ts";
import { Verdict } from "./badges.tsx";
import { Since } from "./since.tsx";
import { visible } from "./text.tsx";

type Props = { summary: CaseSummary; href: string };

export function CaseRow({ summary, href }: Props) {
  const { verdict, statusWords, since, unmet } = summary;
  return (
    <li
      data-row
      tabIndex={-1}
      className="row grid grid-cols-[3.25rem_minmax(0,1fr)] lg:grid-cols-[3.25rem_minmax(0,1fr)_auto]"
    >
      <CaseName summary={summary} href={href} />
      <div className="col-start-2 flex flex-wrap items-baseline gap-x-3 gap-y-1 text-quiet lg:col-start-3">
        <PullLink summary={summary} />
        {!(verdict && verdictWords[verdict] === statusWords) && <span>{statusWords}</span>}
        <span className="empty:max-lg:hidden lg:min-w-28">{verdict && <Verdict verdict={verdict} />}</span>
        <span className="text-xs lg:w-16 lg:text-right">
          <Since at={since} />
        </span>
      </div>
      {unmet && <p className="col-start-2 text-quiet lg:col-span-2 lg:col-start-2">{unmet}</p>}
    </li>
  );
}

/** Two cells of a row's grid: the number, which leads to GitHub, and the title. */
export function CaseName({ summary: { number, title, repo, url }, href }: Props) {
  return (
    <>
      {/* One string, since React would put a comment between "#" and the number. */}
      <a href={url} className="text-quiet hover:underline">{`#${number}`}</a>
      <div className="wrap-anywhere">
        <a href={href} aria-keyshortcuts="o" className="mr-1.5 font-medium hover:underline">
          {visible(title) || "Untitled"}
        </a>{" "}
        <span className="inline-block text-quiet text-xs">{repo}</span>
      </div>
    </>
  );
}

export function PullLink({ summary: { pullRequest, pullRequestUrl } }: { summary: CaseSummary }) {
  return pullRequestUrl && <a href={pullRequestUrl} className="link">{`Pull request #${pullRequest}`}</a>;
}
