/** What the Costs and Outcomes pages cover: some repositories, over the last whole days in UTC, today included. */
import type { Repository } from "#db/schema.ts";
import type { PeriodQuery } from "./query.ts";
import { fullName } from "./summary.ts";

const dayMs = 86_400_000;

export const named = (repositories: Repository[], repo: string | undefined) =>
  repositories.filter((each) => !repo || fullName(each).toLowerCase() === repo.toLowerCase());

export const dayOf = (ms: number) => new Date(ms).toISOString().slice(0, 10);

export function periodOf(maintained: Repository[], { repo, days = 30 }: PeriodQuery) {
  const repositories = named(maintained, repo);
  const start = (Math.floor(Date.now() / dayMs) - days + 1) * dayMs;
  return {
    repositories,
    start: new Date(start),
    days: Array.from({ length: days }, (_, day) => dayOf(start + day * dayMs)),
    nameOf: new Map(repositories.map((each) => [each.id, fullName(each)])),
  };
}
