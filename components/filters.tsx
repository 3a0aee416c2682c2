import type { ReactNode } from "react";

type Props = { path: string; repo: string | undefined; repos: string[]; children?: ReactNode };

/** A plain form, so the state is in the address. */
export function Filters({ path, repo, repos, children }: Props) {
  const chosen = repos.find((each) => each.toLowerCase() === repo?.toLowerCase()) ?? repo;
  return (
    <search className="w-full sm:w-auto">
      <form action={path} className="flex flex-wrap gap-2">
        <select
          name="repo"
          aria-label="Repository"
          defaultValue={chosen}
          className="field min-w-0 flex-1 basis-36 sm:w-52 sm:flex-none sm:basis-auto"
        >
          <option value="">All repositories</option>
          {[...new Set(chosen ? [...repos, chosen] : repos)].map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
        {children}
        <button type="submit" className="button">
          Filter
        </button>
      </form>
    </search>
  );
}

export function SearchField({ q }: { q: string | undefined }) {
  return (
    <input
      type="search"
      name="q"
      aria-label="Search by number or title"
      aria-keyshortcuts="/"
      placeholder="Title or #"
      defaultValue={q}
      maxLength={200}
      className="field w-0 flex-1 basis-28 sm:w-56 sm:basis-auto"
    />
  );
}

export function PeriodField({ days = 30 }: { days: number | undefined }) {
  return (
    <select name="days" aria-label="Period" defaultValue={days} className="field">
      {[...new Set([7, 30, 90, 365, days])].map((each) => (
        <option key={each} value={each}>{`${each} days`}</option>
      ))}
    </select>
  );
}
