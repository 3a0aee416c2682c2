import type { ListQuery } from "#lib/views/query.ts";

type Props = { title: string; path: string; query: ListQuery; repos: string[] };

export function Filters({ title, path, query, repos }: Props) {
  const chosen = repos.find((repo) => repo.toLowerCase() === query.repo?.toLowerCase()) ?? query.repo;
  return (
    <div className="flex flex-wrap items-center justify-between gap-3">
      <h1 className="font-semibold text-xl">{title}</h1>
      <search className="w-full sm:w-auto">
        <form action={path} className="flex flex-wrap gap-2">
          <select name="repo" aria-label="Repository" defaultValue={chosen} className="field w-full sm:w-52">
            <option value="">All repositories</option>
            {[...new Set(chosen ? [...repos, chosen] : repos)].map((repo) => (
              <option key={repo}>{repo}</option>
            ))}
          </select>
          <input
            type="search"
            name="q"
            aria-label="Search by number or title"
            placeholder="Number or title"
            defaultValue={query.q}
            maxLength={200}
            className="field min-w-0 flex-1 sm:w-56"
          />
          <button type="submit" className="button">
            Filter
          </button>
        </form>
      </search>
    </div>
  );
}
