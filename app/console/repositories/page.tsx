import { z } from "zod";
import { type SearchProps, scopeOf } from "#app/console/scope.tsx";
import { Empty } from "#components/empty.tsx";
import { PageHeading } from "#components/page-heading.tsx";
import { RepositoryBadges, repositoryPath } from "#components/repository-badges.tsx";
import { readEnv } from "#lib/config/env.ts";
import { addressOf } from "#lib/views/query.ts";
import { summarizeRepository } from "#lib/views/repository.ts";

export const metadata = { title: "Repositories" };

export default async function Repositories(props: SearchProps) {
  const { viewer, repositories, warnings } = await scopeOf(
    "/console/repositories",
    z.object({}),
    props,
    "all",
  );
  return (
    <>
      <PageHeading title="Repositories" />
      {warnings}
      {repositories.length === 0 ? (
        <Empty title="No repositories yet">{`Docket serves no repository that ${viewer.login} can write to.`}</Empty>
      ) : (
        <ul className="divide-y overflow-hidden rounded-lg border">
          {repositories
            .map((each) => summarizeRepository(each, readEnv()))
            .map((each) => (
              <li key={each.id} data-row tabIndex={-1} className="row flex flex-wrap">
                <a
                  href={repositoryPath(each.id)}
                  aria-keyshortcuts="o"
                  className="wrap-anywhere font-medium hover:underline"
                >
                  {each.repo}
                </a>
                <RepositoryBadges {...each} />
                <span className="ml-auto flex gap-4">
                  {["Cases", "Costs", "Outcomes"].map((page) => (
                    <a
                      key={page}
                      className="text-quiet hover:underline"
                      href={addressOf(`/console/${page.toLowerCase()}`, { repo: each.repo })}
                    >
                      {page}
                    </a>
                  ))}
                </span>
              </li>
            ))}
        </ul>
      )}
    </>
  );
}
