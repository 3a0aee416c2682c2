import type { z } from "zod";
import { getDocket } from "#app/docket.ts";
import { Notice } from "#components/notice.tsx";
import { maintainedRepositories } from "#lib/auth/access.ts";
import { addressOf, type Params, parseFields, type Query } from "#lib/views/query.ts";
import { fullName } from "#lib/views/summary.ts";
import { requireViewer } from "./viewer.ts";

export type SearchProps = { searchParams: Promise<Params> };

/** For a page that spans repositories: who looks, what they may see, and what the address asks for. */
export async function scopeOf<T extends Query>(
  path: string,
  schema: z.ZodType<T>,
  { searchParams }: SearchProps,
  which?: "all",
) {
  const { value: query = schema.parse({}), problem } = parseFields(schema, await searchParams);
  const viewer = await requireViewer(addressOf(path, query));
  const docket = await getDocket();
  const { repositories, unanswered, asked } = await maintainedRepositories(docket, viewer, {
    unused: which === "all",
  });
  return {
    viewer,
    db: docket.db,
    query,
    repositories,
    filters: { path, repo: query.repo?.toString(), repos: repositories.map(fullName) },
    /** Each refresh asks GitHub once for every repository, out of the App's hourly allowance. */
    refreshSeconds: Math.max(5, 3 * asked),
    warnings: (
      <>
        {problem && (
          <Notice tone="bad" title={`The address is not valid, so nothing is filtered. ${problem}`} />
        )}
        {unanswered && (
          <Notice
            tone="warn"
            title="GitHub did not answer a permission check, so some repositories may be missing."
          />
        )}
      </>
    ),
  };
}
