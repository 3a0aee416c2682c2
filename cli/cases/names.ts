/** The ways to name a case on the command line. */
import { addressOf } from "#lib/views/query.ts";
import type { CaseSummary } from "#lib/views/summary.ts";
import type { Client } from "./client.ts";

export function issueNamed(name: string): { repo: string; number: number } {
  const [, repo, number] =
    name.match(/^([\w.-]+\/[\w.-]+)#(\d{1,9})$/) ??
    name.match(/^https?:\/\/[^/]+\/([\w.-]+\/[\w.-]+)\/(?:issues|pull)\/(\d{1,9})(?:[/?#].*)?$/) ??
    [];
  if (!repo) throw new Error(`"${name}" names no issue. Write it as owner/name#12, or give its address.`);
  return { repo, number: Number(number) };
}

export async function caseNamed(client: Client, name: string): Promise<number> {
  const id = name.match(/^(?:https?:\/\/[^/]+(?:\/console)?\/cases\/)?(\d{1,15})(?:[/?#].*)?$/)?.[1];
  if (id) return Number(id);
  const { repo, number } = issueNamed(name);
  const { cases } = await client.get<{ cases: CaseSummary[] }>(addressOf("cases", { repo, q: `#${number}` }));
  const found = cases.filter((each) => each.number === number || each.pullRequest === number);
  const [only, ...others] = found;
  if (!only) throw new Error(`${repo}#${number} has no case that you can see.`);
  if (others.length === 0) return only.id;
  const choices = found.map(({ id, goal, statusWords }) => `${id} (${goal ?? "fix"}: ${statusWords})`);
  throw new Error(`${repo}#${number} has several cases. Name one by its id: ${choices.join(", ")}.`);
}
